"""Scores, for an instructor's own scripts."""

from loopgrader.gradebook.scores import (
    STATUSES,
    ExerciseScore,
    PartScore,
    StudentScore,
    load_scores,
)

__all__ = ["STATUSES", "ExerciseScore", "PartScore", "StudentScore", "load_scores"]
