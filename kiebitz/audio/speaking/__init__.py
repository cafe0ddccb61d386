"""Say rulings aloud."""
