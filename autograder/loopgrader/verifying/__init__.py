"""Test an exercise's checks: on the solution, the starter, known answers and mutants."""
