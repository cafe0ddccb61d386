"""One deck as far as it is known: by pictures that were stored, and by those learnt in play."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from referee.deck_file import NUMBERS, PLAYING, DeckFile
from vision import geometry
from vision.enrolment.gallery import Gallery
from vision.enrolment.memory import RESEMBLANCE, Memory, doubted
from vision.enrolment.pictures import PICTURE_WIDTH, decoded, encoded
from vision.enrolment.templates import cut
from vision.reading.crops import Pyramid
from vision.reading.locator import Places
from vision.sighting import UNKNOWN, Sighting

_SMALLEST_DECK = 20
_PLAIN_OUTLINE = 0.6


def _is_whole(deck: DeckFile) -> bool:
    """Whether the pictures make a deck, and are not just some cards of one."""
    names = deck.pictures.keys()
    if deck.kind == NUMBERS:
        return names >= set(map(str, deck.numbers))
    ranks, suits = {name[0] for name in names}, {name[1] for name in names}
    return len(names) == len(ranks) * len(suits) >= _SMALLEST_DECK


def _is_at(seen: Sighting, card: Sighting) -> bool:
    if seen.is_outlined:
        return geometry.overlap(seen.corners, card.corners) > 0.55
    return (
        seen.card in (card.card, UNKNOWN) and geometry.depth_inside(card.corners, seen.centre) > 0
    )


def unread_outlines(seen: list[Sighting], places: Places) -> list[Sighting]:
    """Plain outlines that gave no card, for the models can take a strange face for none."""
    unread: list[Sighting] = []
    for place in sorted(places.cards, key=lambda place: -place.score):
        others = (geometry.overlap(place.corners, other.corners) for other in seen + unread)
        if place.score > _PLAIN_OUTLINE and max(others, default=0) < 0.45:
            x, y = place.visible_centre.tolist()
            unread.append(Sighting(UNKNOWN, 0, (x, y), place.corners))
    return unread


class KnownDeck:
    """`pictures` are the ones worth storing. Those of a whole deck never change."""

    def __init__(self, stored: DeckFile) -> None:
        self.stored, self.pictures = stored, dict(stored.pictures)
        self.is_whole = _is_whole(stored)
        self._gallery = Gallery(stored.pictures) if self.is_whole else None
        self._memory, self._learnt = Memory(stored.kind), dict[str, bytes]()
        self._learnt_gallery: Gallery | None = None
        self._is_in_play = False
        for name, picture in () if self.is_whole else stored.pictures.items():
            self._remember(name, picture)

    @cached_property
    def by_sight(self) -> Memory:
        """Knows its cards strictly enough to tell this deck from any other."""
        if not self.is_whole:
            return self._memory
        memory = Memory(self.stored.kind)
        for name, picture in self.pictures.items():
            memory.keep(name, decoded(name, picture))
        return memory

    def named(self, picture: np.ndarray, seen: list[Sighting], places: Places) -> list[Sighting]:
        if self._gallery:
            seen = self._gallery.recognise(picture, seen, places.cards)
        unread = unread_outlines(seen, places) if self._learnt else []
        recognised = self._memory.recognise(picture, seen + unread)
        seen = recognised[: len(seen)] + [s for s in recognised[len(seen) :] if s.is_learnt]
        self._is_in_play |= any(card.is_learnt for card in seen)
        is_learning = self._is_in_play and self.stored.kind == PLAYING and not self._gallery
        is_open = any(not card.is_learnt and card.is_face_up for card in recognised)
        if not (is_learning and is_open):
            return seen
        seen = self._with_covered(picture, seen, places)
        if self._memory.misleads_the_models():
            return [doubted(s) if s.is_face_up and not s.is_learnt else s for s in seen]
        return seen

    def _with_covered(
        self, picture: np.ndarray, seen: list[Sighting], places: Places
    ) -> list[Sighting]:
        """A part of a card names it only where all that it could be mistaken for is learnt too."""
        safe = set(filter(self._memory.knows_look_alikes, self._learnt))
        if not safe:
            return seen
        self._learnt_gallery = self._learnt_gallery or Gallery(self._learnt)
        pyramid, size = Pyramid(picture), (picture.shape[1], picture.shape[0])
        for card in self._learnt_gallery.beyond_doubt(picture, seen, places.cards):
            is_new = not any(s.is_learnt and (s.card == card.card or _is_at(s, card)) for s in seen)
            if not is_new or card.card not in safe:
                continue
            fits = self._memory.fits(pyramid, size, card.corners)
            if not fits or fits[0].name == card.card:
                seen = [*(s for s in seen if not _is_at(s, card)), replace(card, is_learnt=True)]
        return seen

    def _remember(self, name: str, picture: bytes) -> None:
        self._memory.keep(name, decoded(name, picture))
        self._learnt[name], self._learnt_gallery = picture, None

    def keep(self, name: str, picture: bytes, is_the_same_card: bool = False) -> None:
        """A stored picture outlasts a slip of the tongue, and another deck's card of its name."""
        self._remember(name, picture)
        is_stored = name in self.pictures and self.pictures[name] is self.stored.pictures.get(name)
        if not self.is_whole and (is_the_same_card or not is_stored):
            self.pictures[name] = picture

    def learn(self, name: str, picture: np.ndarray, corners: np.ndarray) -> bool:
        """Remember the uncovered card in this outline, and forget any other name that it had.

        False if the outline is no whole card's, and nothing was learnt.
        """
        pyramid, size = Pyramid(picture), (picture.shape[1], picture.shape[0])
        width, height = (geometry.length(corners[at] - corners[0]) for at in (1, 3))
        if not geometry.is_plausible(corners) or (corners < 0).any() or (corners > size).any():
            return False
        for old in self._memory.names(pyramid, size, corners):
            self.forget(old)
        closest = self._memory.fits(pyramid, size, corners)[:1]
        is_the_same = any(fit.name == name and fit.quality > RESEMBLANCE for fit in closest)
        shape = float(np.clip(height / width, 1.3, 1.9))
        card = cut(pyramid, corners, (PICTURE_WIDTH, round(PICTURE_WIDTH * shape)))
        self.keep(name, encoded(card), is_the_same)
        self._is_in_play = True
        return True

    def forget(self, name: str) -> None:
        """A stored picture that a learnt one stood in for counts again."""
        self._memory.drop(name)
        self._learnt_gallery, forgotten = None, self._learnt.pop(name, None)
        if self.is_whole or name not in self.pictures:
            return
        if self.pictures[name] is forgotten:
            del self.pictures[name]
        else:
            self._remember(name, self.pictures[name])

    def mend(self, wrong: str, right: str) -> None:
        """The card that was learnt as `wrong` is `right`."""
        if picture := self._learnt.get(wrong):
            self.forget(wrong)
            self.keep(right, picture)
