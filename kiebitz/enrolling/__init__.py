"""Learn a user's own deck from photos, or from the camera."""
