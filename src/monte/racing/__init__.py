"""A race: users' functions are checked, and then timed by turns."""
