"""What the models can tell apart. Training and reading share these orders."""

from referee.number_deck import HIGHEST_NUMBER

LOCATOR_CLASSES = ("face", "back", "index", "hand")
KINDS = ("none", "playing", "joker", "back", "number")
RANKS = tuple("23456789TJQKA")
# What is printed in a corner. "T" is a printed 10, "1" the French ace, "*" a joker's mark.
LETTERS = (*"23456789TAKQJDBVHOUR1*", "none")
FRENCH_SUITS = ("c", "d", "h", "s")
GERMAN_SUITS = ("acorns", "bells", "german-hearts", "leaves")
SUITS = FRENCH_SUITS + GERMAN_SUITS
# A deck's family: French suits, German suits, or signs that are neither.
PATTERNS = ("french", "german", "strange")
SHAPES = ("circle", "square", "triangle", "star", "cross", "none")

INDEX_HEADS = {"letter": len(LETTERS), "suit": len(SUITS), "pose": 4, "mirrored": 2}
PATTERN_HEADS = {"pattern": len(PATTERNS), "rank": len(RANKS), "suit": len(FRENCH_SUITS)}
CARD_HEADS = {
    "kind": len(KINDS),
    "rank": len(RANKS),
    "suit": len(SUITS),
    "shape": len(SHAPES),
    "tens": HIGHEST_NUMBER // 10 + 1,
    "units": 10,
    "corners": 8,
    "mirrored": 2,
}
