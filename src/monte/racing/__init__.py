"""Checking and racing a user's own Monte Carlo functions: timing/'s second client."""
