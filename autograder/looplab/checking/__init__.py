"""Checks: observe in the student's process, judge on plain data."""
