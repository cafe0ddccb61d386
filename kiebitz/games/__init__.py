"""What is one game's own: its table model, its page parts and its spoken calls."""
