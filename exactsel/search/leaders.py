"""The best models of one size that a search has met so far."""

from bisect import insort

from exactsel import limits
from exactsel.exact.surd import Number
from exactsel.regression.names import Model


class Leaders:
    """Keeps the `top` lowest values, and as many ties of the last as a step lists. Earlier columns win a tie."""

    def __init__(self, top: int) -> None:
        self.top, self.room = top, max(top, limits.TIES + 2)  # one more than is listed shows that there are more
        self.kept: list[tuple[Number, Model, int]] = []  # (value, model, rank), in order

    def admits(self, value: Number, model: Model) -> bool:
        """Tell whether a model would be kept. If not, neither would one with a higher value or later columns."""
        if len(self.kept) < self.top:
            return True
        last = self.kept[-1]
        if value != last[0]:
            return bool(value < last[0])
        return model < last[1] or (len(self.kept) < self.room and value == self.kept[0][0])

    def offer(self, value: Number, model: Model, rank: int) -> None:
        entry = value, model, rank
        if self.admits(value, model) and entry not in self.kept:
            insort(self.kept, entry)
            while len(self.kept) > self.room or (len(self.kept) > self.top and self.kept[-1][0] != self.kept[0][0]):
                self.kept.pop()
