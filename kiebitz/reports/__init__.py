"""Results as text, JSON, CSV, HTML and a drawn video."""
