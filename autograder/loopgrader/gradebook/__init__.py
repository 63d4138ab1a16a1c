"""nbgrader's gradebook: reading it, writing it, and the scores that follow from it."""
