"""Kraak de code, the deduction game for two."""
