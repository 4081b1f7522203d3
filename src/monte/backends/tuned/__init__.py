"""The tuned backends, which change the algorithm. Start with lockstep.py."""
