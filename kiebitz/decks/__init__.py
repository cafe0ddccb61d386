"""Print the number deck, and enrol a user's own."""
