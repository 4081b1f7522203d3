"""The two statistical checks: exact odds and two unknown distributions differ."""
