"""`monte race`, an extra: users' functions are checked, and then timed in turns."""
