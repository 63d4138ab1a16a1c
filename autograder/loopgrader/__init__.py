"""The instructor's tool: build a course, take in submissions, grade them and report."""
