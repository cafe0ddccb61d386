"""What a game's `page.py` is made of. A game without one is played through `PageParts` itself."""
