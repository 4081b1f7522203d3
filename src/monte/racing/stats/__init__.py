"""Two-sample tests, on plain numbers."""
