"""An autograder for Gradescope: the bundle, and the program that it runs there."""
