"""Answers for other programs to read."""
