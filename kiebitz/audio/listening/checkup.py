"""What `kiebitz doctor` says about listening."""

from kiebitz.audio.listening import installation
from kiebitz.i18n.phrases import phrase
from referee import Message

# Whether it is fine, and what to say. None is no fault: listening is optional.
Finding = tuple[bool | None, Message]

_BLOCKS = 30
# Of full scale.
_LOUD_ROOM = 0.03


def _microphone() -> Finding:
    import numpy as np

    from kiebitz.audio.listening.microphone import DEAD_LEVEL, NoMicrophone, open_microphone

    try:
        with open_microphone() as microphone:
            blocks = [microphone.read().sound for _ in range(_BLOCKS)]
    except NoMicrophone as error:
        return False, error.message
    levels = [float(block.std()) for block in blocks if len(block)]
    if max(levels) < DEAD_LEVEL:
        return False, phrase("microphone.silent", name=microphone.name)
    if np.mean(np.abs(np.concatenate(blocks)) > 0.98) > 0.01:
        return False, phrase("microphone.clipping", name=microphone.name)
    if np.percentile(levels, 25) > _LOUD_ROOM:
        return False, phrase("microphone.noisy", name=microphone.name)
    return True, phrase("microphone.fine", name=microphone.name)


def findings() -> list[Finding]:
    """Listen for a moment, and say whether calls can be heard or what to change."""
    if not installation.has_extra():
        return [(None, phrase("microphone.no-extra", command=installation.INSTALL))]
    no_model = None, phrase("microphone.no-model", command=installation.DOWNLOAD)
    return [_microphone(), *([] if installation.has_model() else [no_model])]
