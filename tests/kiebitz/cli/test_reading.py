from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from kiebitz.cli import reading


def test_a_closed_output_does_not_stop_the_drawing(monkeypatch, tmp_path):
    frames = [SimpleNamespace(time=time, size=(16, 16)) for time in (0.0, 1.0)]
    views = (Mock(frame=frame, in_the_picture=list) for frame in frames * 2)
    monkeypatch.setattr(reading, "Parts", lambda _: Mock(frames=lambda: frames, faults=()))
    monkeypatch.setattr(reading, "Tracker", lambda *_: Mock(see=lambda _: next(views)))
    monkeypatch.setattr(reading, "Observer", Mock())
    monkeypatch.setattr(reading, "debug_view", lambda *_: np.zeros((16, 16, 3), np.uint8))
    monkeypatch.setattr(reading, "_print", Mock(side_effect=BrokenPipeError))
    reading._read_video(Mock(), "game.mp4", False, tmp_path)
    assert (tmp_path / "game.mp4").stat().st_size
    with pytest.raises(BrokenPipeError):
        reading._read_video(Mock(), "game.mp4", False, None)
