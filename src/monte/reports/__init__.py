"""Saved reports: read, then compare, then render. Nothing here imports a backend."""
