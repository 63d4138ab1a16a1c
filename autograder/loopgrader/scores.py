"""Scores, for an instructor's own scripts."""

from loopgrader.gradebook.scores import ExerciseScore, PartScore, StudentScore, load_scores
from loopgrader.gradebook.statuses import STATUSES

__all__ = ["STATUSES", "ExerciseScore", "PartScore", "StudentScore", "load_scores"]
