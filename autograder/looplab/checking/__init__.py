"""Checks: observe in the student's process, judge on plain data.

An exercise's `checks.py` and `hidden.py` import their vocabulary from here.
"""

from looplab.checking import calculators, expect, mistakes
from looplab.checking.exercise import hidden, visible
from looplab.checking.mistakes import Mistake
from looplab.checking.sequence import answer, asks, human, result, system
from looplab.checking.student import Run, Student, Thread
from looplab.model.script import call

__all__ = [
    "Mistake",
    "Run",
    "Student",
    "Thread",
    "answer",
    "asks",
    "calculators",
    "call",
    "expect",
    "hidden",
    "human",
    "mistakes",
    "result",
    "system",
    "visible",
]
