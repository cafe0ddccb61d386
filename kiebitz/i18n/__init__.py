"""The application's words, in each language."""
