"""Scores as spreadsheets: our own table, or a learning platform's sheet filled in."""
