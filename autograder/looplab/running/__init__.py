"""Run a notebook in a process of its own, within limits, and judge it from outside."""
