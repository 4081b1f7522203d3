"""Users' functions against each other, where no exact answer is known."""
