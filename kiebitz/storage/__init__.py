"""Records, pictures, the archive, settings, and safe writing."""
