"""Read a student's notebook, and line it up with the one that was handed out."""
