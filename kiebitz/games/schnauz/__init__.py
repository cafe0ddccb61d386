"""Schnauz at the table."""
