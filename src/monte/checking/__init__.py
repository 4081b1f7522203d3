"""Testing backends against the exact odds."""
