"""The answer of a race, for people and as JSON."""
