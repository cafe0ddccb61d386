"""Every command, and the terminal."""
