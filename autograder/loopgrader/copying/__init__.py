"""Signals of copying, for a person to judge. No score depends on anything here."""
