"""The sentences that are calls, as a graph of Whisper's tokens."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from kiebitz.audio.listening import wordings
from referee.number_deck import HIGHEST_NUMBER

Tokenise = Callable[[str], Sequence[int]]
PART = "part"
_MOST_WORDS = 40


@dataclass(eq=False)
class Node:
    """`call` is the one that is complete here. What follows any of `also` may follow here too."""

    call: str | None = None
    after: dict[int, "Node"] = field(default_factory=dict)
    also: list["Node"] = field(default_factory=list)


def following(nodes: Iterable[Node]) -> dict[int, list[Node]]:
    """Where each token leads from any of the nodes."""
    ways: dict[int, list[Node]] = {}
    for node in nodes:
        for source in (node, *node.also):
            for token, target in source.after.items():
                ways.setdefault(token, []).append(target)
    return ways


def _add(root: Node, text: str, tokenise: Tokenise) -> list[Node]:
    """Add the text with a small and a capital first letter, and give the nodes where it ends."""
    ends = []
    for start in dict.fromkeys((text[0].lower(), text[0].upper())):
        node = root
        for token in tokenise(f" {start}{text[1:]}"):
            node = node.after.setdefault(token, Node())
        ends.append(node)
    return ends


def _calls(said: Mapping[str, Sequence[str]], tokenise: Tokenise) -> Node:
    root, marks = Node(), [tokenise(mark)[0] for mark in ".!?"]
    for call, texts in said.items():
        closing = Node(after={mark: Node(call) for mark in marks})
        for end in (end for text in texts for end in _add(root, text, tokenise)):
            end.call, end.also = call, [closing]
    return root


def _lead_in(texts: Iterable[str], then: list[Node], tokenise: Tokenise) -> Node:
    root, rest = Node(), Node(also=then)
    pause = Node(after={tokenise(mark)[0]: rest for mark in (",", ".", ":", "...")})
    for end in (end for text in texts for end in _add(root, text, tokenise)):
        end.also = [pause, *then]
    return root


def sentences(language: str, tokenise: Tokenise) -> Node:
    """A call, after a filler or not; a number may also follow words such as "I say"."""
    numbers = {str(n): wordings.of_number(n, language) for n in range(HIGHEST_NUMBER + 1)}
    number = _calls(numbers, tokenise)
    word = _calls(wordings.moves(language) | wordings.answers(language), tokenise)
    carrier = _lead_in(wordings.before_a_number(language), [number], tokenise)
    filler = _lead_in(wordings.fillers(language), [number, word, carrier], tokenise)
    return Node(also=[number, word, carrier, filler])


def parts_of(texts: Iterable[str], tokenise: Tokenise) -> Node:
    """Any run of words out of one of the texts, as the call PART."""
    root = Node()
    closing = Node(after={tokenise(mark)[0]: Node(PART) for mark in ".!?"})
    for text in texts:
        rest: list[Node] = []
        for word in reversed(text.split()[-_MOST_WORDS:]):
            start = Node()
            for form in filter(None, (word, re.sub(r"^\W+|\W+$", "", word))):
                for end in _add(start, form, tokenise):
                    end.call, end.also = PART, [closing, *rest]
            rest = [start]
            root.also.append(start)
    return root
