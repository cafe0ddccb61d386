"""The speech model as the start page sees it: its state, and a download in the background."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from kiebitz.audio.listening import installation
from kiebitz.i18n.phrases import phrase
from referee import InputError, Message


class ModelState(StrEnum):
    NO_EXTRA = "no-extra"
    MISSING = "missing"
    FETCHING = "fetching"
    FAILED = "failed"
    READY = "ready"


@dataclass(frozen=True)
class ModelStatus:
    """`share` is how much of the download is done, from 0 to 1."""

    state: ModelState
    share: float
    message: Message


class SpeechModel:
    """Any thread may call it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._percent: int | None = None
        self._failure: Message | None = None

    def status(self) -> ModelStatus:
        with self._lock:
            percent, failure = self._percent, self._failure
        if percent is not None:
            text = phrase("speech-model.fetching", percent=percent)
            return ModelStatus(ModelState.FETCHING, percent / 100, text)
        if not installation.has_extra():
            text = phrase("microphone.no-extra", command=installation.INSTALL)
            return ModelStatus(ModelState.NO_EXTRA, 0, text)
        if installation.has_model():
            return ModelStatus(ModelState.READY, 1, phrase("speech-model.ready"))
        if failure:
            return ModelStatus(ModelState.FAILED, 0, failure)
        return ModelStatus(ModelState.MISSING, 0, phrase("speech-model.missing"))

    def fetch(self, on_change: Callable[[], None] = lambda: None) -> None:
        """Start or resume the download, and return. `on_change` hears of each percent."""
        with self._lock:
            if self.status().state in (ModelState.MISSING, ModelState.FAILED):
                self._percent, self._failure = 0, None
                threading.Thread(target=self._run, args=(on_change,), daemon=True).start()

    def _run(self, on_change: Callable[[], None]) -> None:
        def progress(share: float) -> None:
            if (percent := int(100 * share)) != self._percent:
                self._percent = percent
                on_change()

        failure = None
        try:
            from kiebitz.audio.listening.download import download

            download(progress)
        except InputError as error:
            failure = error.message
        except Exception as error:
            # Such as too little memory. Unreported, it would leave the bar standing for ever.
            failure = phrase("speech-model.not-prepared", cause=repr(error))
        with self._lock:
            self._percent, self._failure = None, failure
        on_change()


SPEECH_MODEL = SpeechModel()
