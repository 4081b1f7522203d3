"""Finding, loading and calling users' Monte Carlo functions."""
