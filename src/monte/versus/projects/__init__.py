"""Other people's projects: a snapshot of each version, and its build."""
