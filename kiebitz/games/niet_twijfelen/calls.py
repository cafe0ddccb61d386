"""What players say in Niet twijfelen. The first wording of a call is its most usual one."""

WORDS = {
    "en": {
        "pass": "I pass | pass | I'll pass",
        "doubt": "I doubt it | doubt | I doubt | I doubt that | doubt it | liar | bluff",
    },
    "de": {
        "pass": "ich passe | passe | ich pass",
        "doubt": "ich zweifle | ich zweifel | zweifle | Zweifel | ich zweifle an | gelogen",
    },
    "nl": {"pass": "ik pas | pas | pass | ik pass", "doubt": "ik twijfel | twijfel | gelogen"},
}
BEFORE_A_NUMBER = {
    "en": "I say | I'll say | I play | this is | that's",
    "de": "ich sage | ich sag | ich sag mal | ich lege | ich lege die | das ist die | die",
    "nl": "ik zeg | ik leg | ik speel | dit is | dat is | de",
}
