"""Grade one folder, or a class into `autograded/` and the gradebook."""
