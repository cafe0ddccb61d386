"""Whether a camera mirrors its picture, as the print on the cards tells."""

from collections.abc import Iterable

import numpy as np

from vision.reading.table_reader import TableReader
from vision.sighting import UNKNOWN, USUALLY_MIRRORED, Sighting

# In log odds. Many cards look the same in a mirror, and have no vote.
_CLEAR = 4.0


def verdict(sightings: Iterable[Sighting]) -> bool | None:
    """None where the cards do not tell."""
    votes = [seen.mirrored - USUALLY_MIRRORED for seen in sightings if seen.card != UNKNOWN]
    clear = {vote > 0 for vote in votes if abs(vote) > _CLEAR}
    return clear.pop() if len(clear) == 1 and abs(sum(votes)) > 1.5 * _CLEAR else None


def looks_mirrored(reader: TableReader, picture: np.ndarray) -> bool | None:
    return verdict(reader.read(picture))
