"""Take a newer release's content into a course directory, and keep the instructor's edits."""
