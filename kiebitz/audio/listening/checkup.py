"""What `kiebitz doctor` says about listening."""

from kiebitz.audio.listening import installation
from kiebitz.audio.listening.messages import message
from referee import Message

_BLOCKS = 30
# Of full scale.
_DEAD, _LOUD_ROOM = 1e-5, 0.03


def _microphone() -> Message:
    import numpy as np

    from kiebitz.audio.listening.microphone import NoMicrophone, open_microphone

    try:
        with open_microphone() as microphone:
            blocks = [microphone.read().sound for _ in range(_BLOCKS)]
    except NoMicrophone as error:
        return message(str(error))
    levels = [float(block.std()) for block in blocks if len(block)]
    if max(levels) < _DEAD:
        finding = "silent"
    elif np.mean(np.abs(np.concatenate(blocks)) > 0.98) > 0.01:
        finding = "clipping"
    else:
        finding = "noisy" if np.percentile(levels, 25) > _LOUD_ROOM else "fine"
    return message(f"microphone.{finding}", name=microphone.name)


def advice() -> list[Message]:
    if not installation.has_extra():
        return [message("microphone.no-extra", command=installation.INSTALL)]
    no_model = message("microphone.no-model", command=installation.DOWNLOAD)
    return [_microphone(), *([] if installation.has_model() else [no_model])]
