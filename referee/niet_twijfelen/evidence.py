"""Fouls that the hidden cards prove. No message here names a card that is still closed."""

from collections.abc import Iterator, Mapping

from referee.game import Foul, foul
from referee.niet_twijfelen.hand import OPENING, Hand, Play
from referee.number_deck import NumberDeck, numbers_of


class Evidence:
    def __init__(self, deck: NumberDeck, hands: Mapping[str, Hand]) -> None:
        self.deck, self.hands = deck, hands

    def with_others(self, player: str, public: bool = False) -> set[int]:
        others = (hand.known(public) for name, hand in self.hands.items() if name != player)
        return set().union(*others)

    def dealt_from(self, player: str, shape: str) -> set[int]:
        hand = self.hands[player]
        numbers = numbers_of(self.deck, shape) - self.with_others(player)
        pairs = zip(hand.shapes, hand.numbers, strict=True)
        if all(number is not None for back, number in pairs if back in (shape, None)):
            return numbers & hand.known()
        return numbers

    def against_card(self, play: Play, card: int) -> Iterator[Foul]:
        """Why this player cannot have had this card at all."""
        hand = self.hands[play.player]
        played = {other.card for other in hand.plays if other is not play}
        if card not in self.deck:
            yield foul("not-in-deck", play.player, "closed")
        elif card in played or card in self.with_others(play.player):
            yield foul("card-twice", play.player, "closed")
        elif card not in self.dealt_from(play.player, self.deck[card]):
            yield foul("card-not-held", play.player, "closed")

    def against_play(self, play: Play, pile_shape: str | None, variant: str = "") -> Iterator[Foul]:
        """What is wrong with a known card, taken by itself."""
        if play.card is None:
            return
        values = {"named": play.named, "earlier": play.line, "shape": pile_shape or "unseen"}
        if play.standing == OPENING:
            if play.named not in (None, play.card):
                yield foul("opener-lied", play.player, variant, **values)
        elif pile_shape not in (None, self.deck.get(play.card)):
            yield foul("wrong-shape", play.player, variant, **values)
        elif play.named is None:
            return
        elif play.card > play.named:
            yield foul("claim-below-card", play.player, variant, **values)
        elif play.standing is not None and play.card == play.named <= play.standing:
            yield foul("must-bluff", play.player, variant, **values)

    def culprits(self, player: str, shape: str) -> list[Play]:
        """Plays of which at least one broke the rules; none when a legal story exists."""
        hand, numbers = self.hands[player], self.dealt_from(player, shape)
        if hand.has_legal_story(shape, numbers):
            return []
        suspects = [play for play in hand.plays if play.shape == shape and not play.excused]
        held = [play.card for play in suspects]
        for at, play in enumerate(suspects):
            later = (card for card in held[at + 1 :] if card is not None)
            if play.card is not None and any(map(play.skips, later)):
                return [play]
        needed = []
        for play in suspects:
            play.excused = True
            if hand.has_legal_story(shape, numbers):
                play.excused = False
                needed.append(play)
        for play in suspects:
            play.excused = False
        return needed

    @staticmethod
    def skipped(culprits: list[Play], variant: str) -> Foul:
        known = [play for play in culprits if play.card is not None]
        play = (known or culprits)[-1]
        rule = "opener-not-lowest" if play.standing == OPENING else "not-next-higher"
        if variant and (len(culprits) > 1 or not known):
            variant = "one-of"
        lines = [culprit.line for culprit in culprits]
        return foul(
            rule, play.player, variant, earlier=lines, standing=play.standing, shape=play.shape
        )

    def _proved_by(self, card: int, player: str) -> Iterator[Foul]:
        shape = self.deck[card]
        for name, hand in self.hands.items():
            if name != player:
                for play in hand.plays:
                    if play.card is None and play.presumed == card:
                        play.excused = True
                        yield foul("opener-lied", name, "hindsight", earlier=play.line)
                # Numbers named may contradict each other, but only a card is proof.
                if not hand.has_legal_story(shape, self.dealt_from(name, shape) | {card}):
                    continue
            while culprits := self.culprits(name, shape):
                yield self.skipped(culprits, "hindsight")
                for play in culprits:
                    play.excused = True

    def in_hindsight(self, card: int, player: str) -> Iterator[Foul]:
        """New proofs after a card of `player` became known. Each is found once."""
        yield from self._proved_by(card, player)
        for name, hand in self.hands.items():
            may_change = (
                hand.row_line and hand.is_sorted and (name == player or None in hand.numbers)
            )
            if may_change and not all(hand.possible(self.deck, self.with_others(name), False)):
                hand.is_sorted = False
                yield foul("row-unsorted", name, "hindsight", earlier=hand.row_line)
