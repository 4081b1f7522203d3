"""Comparing two versions of a project: making both sides, and timing them in pairs."""
