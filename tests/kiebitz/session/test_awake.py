import threading
from contextlib import contextmanager

import wakepy

from kiebitz.session.awake import staying_awake


def test_the_computer_is_kept_awake_for_as_long_as_the_game(monkeypatch):
    real, awake, modes = wakepy.keep.presenting, threading.Event(), []

    @contextmanager
    def presenting(**settings):
        with real(**settings) as mode:
            modes.append(mode.active)
            awake.set()
            yield
        awake.clear()

    monkeypatch.setattr(wakepy.keep, "presenting", presenting)
    with staying_awake():
        assert awake.wait(60)
    assert (modes, awake.is_set()) == ([True], False)
