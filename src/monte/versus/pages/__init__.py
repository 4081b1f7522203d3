"""The answer of `monte versus`."""
