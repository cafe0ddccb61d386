"""Random legal games with real hidden cards, scored by code that the referee does not share."""

from dataclasses import dataclass, field

NAMES = ("Anna", "Ben", "Cem", "Doro", "Emil", "Fenna", "Gus", "Hanne", "Ivo")


@dataclass
class Simulated:
    game: str
    players: list[str]
    rules: dict[str, str]
    events: list[str] = field(default_factory=list)
    scores: dict[str, int] = field(default_factory=dict)
    winners: list[str] = field(default_factory=list)
    # Each player's row or code as it was dealt.
    hidden: dict[str, list[int]] = field(default_factory=dict)

    @property
    def record(self) -> str:
        header = ["kiebitz 1", f"game {self.game}", f"players {' '.join(self.players)}"]
        rules = [f"rule {name}={value}" for name, value in self.rules.items()]
        return "\n".join([*header, *rules, *self.events]) + "\n"
