"""Watch Niet twijfelen and Kraak de code."""
