"""Schnauz, with 32 Skat cards."""
