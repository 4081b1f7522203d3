"""Small programs that a race runs in other processes."""
