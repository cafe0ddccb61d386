"""Niet twijfelen at the table."""
