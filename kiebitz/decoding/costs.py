"""What each explanation of the table costs, as minus the logarithm of its odds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Costs:
    # Moves.
    move: float = 0.5
    silent_move: float = 0.7
    unlikely_silent_move: float = 2.5
    hidden_move: float = 1.5
    unseen_move: float = 5.0
    unlikely_move: float = 7.0
    foul: float = 4.5
    # A foul that only later cards prove rests on more readings, and any of them may be wrong.
    foul_in_hindsight: float = 7.0
    # Players mostly take a foul back.
    foul_played_on: float = 4.0
    foul_taken_back: float = -0.8
    misreading: float = 10.0
    lost_track: float = 14.0
    # Whose move it was.
    no_arm: float = 1.5
    other_arm: float = 6.0
    other_seat: float = 7.0
    # A zone that does not look as it should. Each second of that adds a share again.
    stray_card: float = 2.5
    missing_card: float = 1.5
    per_second: float = 0.5
    # Not a cost: how many times more a misfit weighs where the whole zone shows clearly.
    plain_sight: float = 2.5
    # A card that turns up where an earlier move put it counts for that move.
    card_foretold: float = 1.5
    card_contradicted: float = 4.0
    # With this much unexplained in a short time, Kiebitz has lost the thread.
    lost: float = 14.0
    # Calls.
    late_call_per_second: float = 1.2
    typed_in_vain: float = 9.3
    talk: float = 2.5
    # One of the fifteen or so numbers of a shape.
    coincidence: float = 2.7


COSTS = Costs()
# A rival this close keeps a result open, and a foul must beat every clean history by as much.
MARGIN = 5.0
