"""Timing: sweeps in one process, and turns between processes. It knows no cards."""
