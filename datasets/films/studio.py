"""Paints each moment of a play: the still things once, and people and what they hold each time."""

from bisect import bisect_right
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from datasets.films import props
from datasets.films.camera import Camera, Lamp
from datasets.films.layout import unit
from datasets.films.motion import BODY_DEPTH, LEFT, SHOULDER, Hand, Pose, State, Thing, Wobble
from datasets.films.people import ARM_LENGTHS, UPPER_ARM, Person
from datasets.films.play import Play
from datasets.films.sprites import Painter, Patch, Sprite
from datasets.films.view import Size, View, aim

_GLARE_SECONDS = 25
# How much larger a thing looks for each step of lift.
_NEARER = 0.13
_REACH, _MOST_LEAN = 10.5, 2.6


class Studio:
    def __init__(
        self,
        play: Play,
        rng: Random,
        family: str,
        surface: str,
        photos: Path | None,
        size: Size | None,
    ) -> None:
        self._play, self._stage, self._family = play, play.stage, family
        layout, self._seed = play.stage.layout, rng.getrandbits(32)
        self._view = aim(layout, rng, play.habits, size)
        self.size = self._view.size
        self._camera = Camera(self._view, rng, play.habits, play.happened)
        self._room, self._is_grey = props.Room(layout.table, surface, rng), rng.random() < 0.1
        self._people = [Person(rng, photos) for _ in layout.seats]
        self._numbers = {player: at for at, player in enumerate(layout.seats)}
        self._sways = {player: Wobble(rng, 0.22) for player in layout.seats}
        self._sprite = cache(self._make_sprite)
        self._set_for: tuple[View, Lamp] | None = None

    def _make_sprite(self, name: str) -> Sprite:
        rng = Random(f"{self._seed} {name}")
        match name.split():
            case ["forearm", person, shape, length, side]:
                return self._people[int(person)].forearm(shape, float(length), int(side) == LEFT)
            case ["upper-arm", person]:
                return self._people[int(person)].upper_arm()
            case ["torso", person]:
                return self._people[int(person)].torso()
            case ["glass" | "phone" | "coin" | "glare", *_]:
                return props.thing(name, rng)
        return props.card(name, self._family, self._play.match.deck, rng, self._is_grey)

    def _set_up(self, view: View, lamp: Lamp) -> None:
        self._set_for, self._view = (view, lamp), view
        self._painter = Painter(self._sprite, view, lamp.tint, lamp.shadow_way)
        self._still = self._bare = self._room.picture(view, lamp.tint)
        self._lying: dict[State, Patch] = {}

    def _update_still(self, lying: dict[State, Thing]) -> None:
        if lying.keys() == self._lying.keys():
            return
        self._still, known, self._lying = self._bare.copy(), self._lying, {}
        for state in sorted(lying, key=lambda state: state.layer):
            name = lying[state].front if state.is_up else lying[state].back
            patch = known.get(state) or self._painter.lying(name, state.at, state.facing)
            self._lying[state] = patch
            patch.paint(self._still)

    def _paint(
        self,
        picture: np.ndarray,
        name: str,
        at: complex,
        facing: complex,
        lift: float,
        stretch: complex = 1 + 1j,
        coarseness: float = 1.5,
    ) -> None:
        view, zoom = self._view, 1 + _NEARER * lift
        right = view.step(at, facing * 1j) * zoom * stretch.real
        down = view.step(at, -facing) * zoom * stretch.imag
        height = 0.04 if lift < 0.2 and " " not in name else 0.14 if lift < 0.7 else 0.24
        self._painter.paint(picture, name, view(at), right, down, height, coarseness)

    def _paint_things(self, picture: np.ndarray, things: list[tuple[Thing, Pose]]) -> None:
        # Of a pack only the top few can be seen.
        tops = {
            (round(pose.at.real * 25), round(pose.at.imag * 25), round(pose.facing.real * 9)): at
            for at, (_, pose) in enumerate(things)
        }
        for thing, pose in (things[at] for at in sorted(tops.values())[-14:]):
            name = thing.front if pose.is_up else thing.back
            self._paint(picture, name, pose.at, pose.facing, pose.lift, complex(pose.width, 1))

    def _body(self, player: str, time: float) -> complex:
        """Between the shoulders. A player leans after a hand that reaches far."""
        spot = self._stage.layout.seats[player].spot(0, BODY_DEPTH) + self._sways[player](time)
        hands = self._stage.working[player], self._stage.holding[player]
        reach = max((hand.pose(time).tip - spot for hand in hands), key=abs)
        return spot + unit(reach) * min(_MOST_LEAN, max(0, abs(reach) - _REACH + 3) * 0.4)

    def _paint_arm(self, picture: np.ndarray, hand: Hand, body: complex, time: float) -> None:
        tip, direction, lift, shape = hand.pose(time)
        shoulder, person = (
            body + hand.seat.inward * 1j * hand.side * SHOULDER,
            self._numbers[hand.player],
        )
        length = min(ARM_LENGTHS, key=lambda length: abs(length + 1 - abs(tip - shoulder)))
        # The elbow stays low, so the arm grows less than what it holds.
        lift = min(lift, 1) * 0.5
        elbow = tip - direction * (length * (1 + _NEARER * lift) - 1)
        if abs(upper := elbow - shoulder) > 0.8:
            stretch = complex(1, abs(upper) / UPPER_ARM)
            self._paint(picture, f"upper-arm {person}", elbow, unit(upper), 0, stretch, 3)
        self._paint(picture, f"forearm {person} {shape} {length} {hand.side}", tip, direction, lift)

    def card_at(self, point: complex, time: float) -> str | None:
        """The open card that lies at this point of the picture, if any does."""
        view, states = self._camera.view(time), ((t.state(time), t) for t in self._stage.things)
        lying = [(state, thing) for state, thing in states if state and not state.hand]
        gaps = {
            thing.front: abs(view(state.at) - point) / view.card_widths([state.at])[0]
            for state, thing in lying
            if state.is_up
        }
        return min((name for name in gaps if gaps[name] < 0.6), key=gaps.__getitem__, default=None)

    def planes(self, time: float) -> np.ndarray:
        stage, view, lamp = self._stage, self._camera.view(time), self._camera.lamp(time)
        if self._set_for != (view, lamp):
            self._set_up(view, lamp)
        lying: dict[State, Thing] = {}
        moving: dict[Hand | None, list[tuple[Thing, Pose]]] = {}
        present = [(state, thing) for thing in stage.things if (state := thing.state(time))]
        for state, thing in sorted(present, key=lambda pair: pair[0].layer):
            if not state.hand and time >= state.time + state.seconds:
                lying[state] = thing
            elif pose := thing.pose(time):
                moving.setdefault(pose.hand, []).append((thing, pose))
        self._update_still(lying)
        picture = self._still.copy()
        self._paint_things(picture, moving.get(None, []))
        at = bisect_right(self._play.glares, time, key=lambda glare: glare[0])
        if at and time < self._play.glares[at - 1][0] + _GLARE_SECONDS:
            self._paint(picture, "glare", self._play.glares[at - 1][1], 1, 0)
        bodies = {player: self._body(player, time) for player in stage.working}
        for hand in sorted(stage.hands, key=lambda hand: _height(hand, stage.working, time)):
            self._paint_things(picture, moving.get(hand, []))
            self._paint_arm(picture, hand, bodies[hand.player], time)
        heads = []
        for player, body in bodies.items():
            inward = stage.layout.seats[player].inward
            self._paint(picture, f"torso {self._numbers[player]}", body, inward, 0, coarseness=3)
            heads.append(
                body + inward * 6.3 + lamp.shadow_way * 1.5 + self._sways[player](time) * 1.5
            )
        return self._camera.planes(picture, time, heads)


def _height(hand: Hand, working: dict[str, Hand], time: float) -> float:
    """An arm that reaches far passes over those that do not."""
    return abs(hand.pose(time).tip - hand.lap) + 2 * (working[hand.player] is hand)
