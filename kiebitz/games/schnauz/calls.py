"""What players say in Schnauz. The first wording of a call is its most usual one."""

WORDS = {
    "en": {
        "pass": "I pass | pass | I'll pass",
        "knock": "I knock | knock | I'm knocking | I'll knock | knocking",
        "schnauz": "Schnauz | Schnautz | schnouts | snouts",
    },
    "de": {
        "pass": "ich schiebe | schiebe | ich schieb | schieben | ich passe | passe | ich pass",
        "knock": "ich klopfe | klopfe | ich klopf | klopfen | ich mache zu | ich mach zu",
        "schnauz": "Schnauz | Schnautz | Schnauts",
    },
    "nl": {
        "pass": "ik pas | pas | pass | ik pass | ik schuif",
        "knock": "ik klop | klop | kloppen",
        "schnauz": "Schnauz | Schnautz | snauts | sjnauts",
    },
}
# Whoever closes a round often knocks, says so, and says Schnauz.
SAME_MOVE = {"schnauz": "knock"}
