"""The rules of Schnauz, Niet twijfelen and Kraak de code. docs/library.md lists what is public."""

from referee.cards import parse_card
from referee.errors import InputError, NotationError
from referee.game import Foul, View
from referee.match import Match
from referee.messages import Message
from referee.record import parse_record, read_record
from referee.schnauz.hands import BLITZ, hand_value
from referee.timeline import Ruling

__all__ = [
    "BLITZ",
    "Foul",
    "InputError",
    "Match",
    "Message",
    "NotationError",
    "Ruling",
    "View",
    "hand_value",
    "parse_card",
    "parse_record",
    "read_record",
]
