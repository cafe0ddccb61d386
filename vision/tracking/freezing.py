"""Tell a picture that has frozen from a table that is still."""

from math import inf

# In seconds: a picture that had kept changing for so long does not stop dead by itself.
_LIVELY = 8.0


class Freeze:
    def __init__(self) -> None:
        # When the picture last repeated itself, and since when it has.
        self._repeated, self._since = 0.0, inf
        self._was_lively = False

    def missed(self, before: float, time: float, is_repeated: bool, has_jumped: bool) -> float:
        """For how many seconds it turns out to have been frozen, when cards are suddenly gone.

        `before` is the time of the look before this one.
        """
        if is_repeated:
            if self._since == inf:
                self._since, self._was_lively = before, before > self._repeated + _LIVELY
            self._repeated = time
            return 0.0
        since, self._since = self._since, inf
        return max(0.0, time - since) if has_jumped and self._was_lively else 0.0
