"""Saved reports: read, then analyse, then render. Nothing here imports a backend."""
