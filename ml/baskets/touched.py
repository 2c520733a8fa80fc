"""The few products that a cart's evidence is about, so that its arithmetic does not grow with the catalog."""

import numpy as np

from ml.arrays import Floats, Ints
from ml.baskets.links import peaks, totals


class Touched:
    """Numbers the mentioned products from 1. Place 0 stands for all the others, and its values stay 0."""

    def __init__(self, count: int, *mentions: Ints) -> None:
        mentioned = np.zeros(count, bool)
        mentioned[np.concatenate(mentions, dtype=np.intp)] = True
        self.products = np.flatnonzero(mentioned)
        self.size = len(self.products) + 1
        self._places = np.zeros(count, np.int32)
        self._places[self.products] = np.arange(1, self.size)

    def places(self, products: Ints) -> Ints:
        return self._places.take(products).astype(np.intp)

    def totals(self, products: Ints, values: Floats) -> Floats:
        return totals(self.places(products), values, self.size)

    def peaks(self, products: Ints, values: Floats) -> Floats:
        return peaks(self.places(products), values, self.size)
