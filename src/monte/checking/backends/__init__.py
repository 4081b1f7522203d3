"""Backends against the exact odds, and against each other."""
