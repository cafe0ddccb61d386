"""Kraak de code at the table."""
