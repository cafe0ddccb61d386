"""Learn a user's own deck, and name its cards by their pictures."""
