"""Niet twijfelen, the bluffing game with number cards."""
