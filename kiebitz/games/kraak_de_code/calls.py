"""What players say in Kraak de code. The first wording of a call is its most usual one."""

WORDS = {
    "en": {"exchange": "exchange | I exchange | I'll exchange | new cards"},
    "de": {"exchange": "ich tausche | tausche | tauschen | neue Karten"},
    "nl": {"exchange": "ik ruil | ruilen | ik wissel | wisselen | nieuwe kaarten"},
}
BEFORE_A_NUMBER = {
    "en": "I guess | I think | is it",
    "de": "ich rate | ich tippe auf | ist es die | ich glaube",
    "nl": "ik raad | ik denk | ik gok | is het",
}
