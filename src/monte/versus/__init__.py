"""`monte versus` and `monte bench --suite`, two extras that time users' own tests."""
