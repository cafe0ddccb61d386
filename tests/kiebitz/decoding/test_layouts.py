"""Tracks on the plane, in card widths, sorted into zones."""

import math

import numpy as np

from kiebitz.decoding.groups import Groups
from kiebitz.decoding.layouts import Spot
from kiebitz.decoding.rows import Rows
from kiebitz.decoding.seats import Seats

CENTRE = np.zeros(2)


def spots(first, points, since=0.0, angle=0.0):
    across = np.array([math.cos(angle), math.sin(angle)])
    return [
        Spot(first + n, np.array(at, float), across, since, True, True)
        for n, at in enumerate(points)
    ]


def line(first, x, y, count, step=1.15, **facts):
    return spots(first, [(x + step * n, y + 0.15 * (-1) ** n) for n in range(count)], **facts)


def tracks(zones):
    return sorted([spot.track for spot in zone.spots] for zone in zones.values() if zone.spots)


def test_a_middle_is_found_off_centre_beside_a_spare_card():
    layout, cards = Groups(3), line(1, 3, 1, 3) + spots(9, [(-1, -2)])
    assert [s.track for s in layout.zones(cards, CENTRE, 3)["middle"].spots] == [1, 2, 3]


def test_a_hand_shown_close_to_the_middle_is_no_part_of_it():
    layout, middle = Groups(3), line(1, -1, 0, 3)
    layout.zones(middle, CENTRE, 1)
    zones = layout.zones(middle + line(4, -1, 1.9, 3, since=9), CENTRE, 9)
    assert tracks(zones) == [[1, 2, 3], [4, 5, 6]] and zones["middle"].spots[0].track == 1


def test_a_fan_is_never_the_middle():
    assert not Groups(3).zones(line(1, 0, 1, 3, step=0.25), CENTRE, 9)["middle"].spots


def test_rows_run_from_their_owners_left_and_outlast_their_gaps():
    layout, rows = Rows(2, 10), line(1, -5, 4, 10) + line(11, -5, -4, 10)
    assert tracks(layout.zones(rows, CENTRE, 1)) == [[*range(1, 11)], [*range(20, 10, -1)]]
    left = [rows[0], rows[9], *rows[10:], *spots(30, [(0.3, 0.2)]), *spots(31, [(8, 5.5)], angle=1)]
    zones = layout.zones(left, CENTRE, 2)
    assert tracks(zones) == [[1, 10], [*range(20, 10, -1)], [30]]


def test_two_rows_along_one_edge_stay_apart():
    rows = line(1, -9, 4, 7) + line(8, 0.2, 4, 7) + line(15, -3, -4, 7)
    assert [len(row) for row in tracks(Rows(3, 7).zones(rows, CENTRE, 1))] == [7, 7, 7]


def test_rows_go_to_the_seats_in_their_order_however_uneven():
    seats = Seats(["Anna", "Ben", "Cem", "Doro"])
    assert seats.owners([4.9, 1.2, 2.2, 0.1]) == ["Cem", "Anna", "Ben", "Doro"]


def test_a_middle_laid_wide_and_off_its_old_place_is_one_middle():
    layout = Groups(3)
    layout.zones(line(1, -1, 0, 3), CENTRE, 1)
    layout.zones([], CENTRE, 20)
    wide = spots(4, [(-3.6, 0), (-1.3, 0), (-0.1, 0)], since=30)
    assert {s.track for s in layout.zones(wide, CENTRE, 31)["middle"].spots} == {4, 5, 6}


def test_a_spare_card_does_not_join_a_row_that_grows_towards_it():
    layout, others = Rows(2, 40), line(21, -3, -4, 6) + spots(9, [(8, 4)])
    for time, count in enumerate(range(6, 11)):
        zones = layout.zones(line(31, -3, 4, count) + others, CENTRE, 20 * time)
    assert list(range(31, 41)) in tracks(zones)


def test_two_rows_that_are_dealt_into_one_line_come_apart():
    layout, one, other = Rows(2, 6), line(1, -7, 4, 6), line(11, 0.6, 4, 6)
    for count in range(3, 7):
        zones = layout.zones(one[-count:] + other[: 2 * count - 6], CENTRE, count)
    assert sorted(map(sorted, tracks(zones))) == [[1, 2, 3, 4, 5, 6], [11, 12, 13, 14, 15, 16]]
