"""Labelled still pictures of tables."""
