"""One student's folders: the work, where it came from, and what grading found."""
