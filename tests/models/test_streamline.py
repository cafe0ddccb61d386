"""The rewritten models give what the plainly quantised ones do."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from datasets.assets import printed_deck
from models import quantise
from vision.reading.crops import CARD_SIZE, INDEX_SIZE, PATTERN_SIZE
from vision.reading.networks import open_model

TRAINABLE = Path(quantise.__file__).with_name("trainable")


@pytest.fixture
def picture():
    table = np.full((160, 224, 3), 70, np.uint8)
    table[30:120, 100:160] = cv2.resize(printed_deck.default_cards()[17][0], (60, 90))[..., :3]
    table[0, 0] = 255
    return table


@pytest.fixture
def both(tmp_path, monkeypatch):
    def quantised(name, example):
        plain, fast = tmp_path / "plain.onnx", tmp_path / f"{name}.onnx"
        quantise.quantise(TRAINABLE / fast.name, fast, iter([example]))
        monkeypatch.setattr(quantise, "streamline", lambda model, is_locator: None)
        quantise.quantise(TRAINABLE / fast.name, plain, iter([example]))
        return open_model(plain).run(None, {"pixels": example})[0], open_model(fast)

    return quantised


@pytest.mark.parametrize(
    ("name", "size"),
    [("card-reader", CARD_SIZE), ("index-reader", INDEX_SIZE), ("pattern-reader", PATTERN_SIZE)],
)
def test_a_reader_reads_the_same(both, picture, name, size):
    patches = cv2.dnn.blobFromImages([picture, picture[25:125, 95:165]], size=size)
    plain, fast = both(name, patches)
    np.testing.assert_allclose(fast.run(None, {"pixels": patches})[0], plain, atol=1e-4)


def test_the_locator_finds_the_same(both, picture):
    plain, fast = both("locator", cv2.dnn.blobFromImage(picture, 1 / 255))
    finds = plain[0].T[plain[0, 4:8].max(axis=0) > 0.01]
    assert finds[:, 4].max() > 0.5
    np.testing.assert_allclose(fast.run(None, {"pixels": picture[None]})[0], finds, atol=0.01)
