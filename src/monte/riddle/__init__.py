"""The riddle itself: every match-up of some decks, and whether to take the bet."""
