"""Run a student's code in a process of its own, confined and within limits."""
