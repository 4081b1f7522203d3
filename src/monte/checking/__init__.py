"""Statistical tests, and the checks of backends and of users' functions that use them."""
