import numpy as np
import pytest

from vision import geometry
from vision.tracking.background import Background, Foreground, logarithms
from vision.tracking.grid import Grid

GRID = Grid(np.array([[-8, -8], [8, 8]]))
CLOTH = np.full((*GRID.shape, 3), (12, 45, 3))
CARD, BARE = (geometry.box(np.array([x, -1]), np.array([x + 1, 0.5])) for x in (-3, 3))


@pytest.mark.parametrize(("grain", "light"), [(2.5, 1), (0, 0.55)])
def test_a_dark_cloth_shows_through_grain_and_in_a_lamps_band(grain, light):
    picture = CLOTH + np.random.default_rng(0).normal(0, grain, CLOTH.shape)
    picture[GRID.mask([CARD])] = 90
    picture *= np.interp(np.arange(GRID.shape[0]), (30, 55, 70, 95), (1, light, light, 1))[
        :, None, None
    ]
    background = Background(GRID, logarithms(CLOTH.astype(np.uint8)))
    now = logarithms(picture.round().clip(0, 255).astype(np.uint8))
    seen = Foreground(now, background, np.ones(GRID.shape, bool))
    assert seen.is_bare(BARE, []) and not seen.is_bare(CARD, [])


def test_a_printed_cloth_shows_after_the_plane_was_fitted_anew_several_times():
    rows, columns = np.indices(GRID.shape)
    is_flower = (np.hypot(rows % 9 - 4, columns % 9 - 4) < 2.6)[..., None]
    now = logarithms(np.where(is_flower, (40, 170, 50), (150, 125, 95)).astype(np.uint8))
    background = Background(GRID, now)
    for shift in (0.06, -0.06) * 3:
        background.regrid(GRID, np.array([[1, 0, shift], [0, 1, shift], [0, 0, 1]]), now)
    assert Foreground(now, background, np.ones(GRID.shape, bool)).is_bare(BARE, [])
