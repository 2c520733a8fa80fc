"""Which of its nearest baskets a small cart is a sample of, by Bayes' rule, and what those would add to it.

A cosine rewards any overlap. Here a basket must account for every product of the cart, if only through a line that
usually stands next to it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Ints
from ml.baskets.cases import SMALL_CART
from ml.baskets.links import read_rows, spread, totals
from ml.baskets.nearest_baskets import Neighbours
from ml.baskets.touched import Touched

OWN, BESIDE, STRAY = 0.7, 0.25, 0.05  # how a cart's product comes about: a basket's line, its neighbour, or any
TEMPERS = np.array([[1], [0.6]], np.float32)  # a cart's products are not independent, so the second trusts them less


@dataclass(frozen=True)
class Origins:
    strays: Floats  # each product's chance of being in a cart whatever the basket
    besides: Floats  # the chance that each product's line passes to one that stood next to it once

    @classmethod
    def of(cls, demand: Floats, adjacent: sparse.csr_array) -> Self:
        return cls(STRAY * (demand / (demand.sum() + 1e-9) + 1e-6), BESIDE / (adjacent.sum(axis=1) + 10))

    def chances(self, cart: Ints, near: Neighbours, adjacent: sparse.csr_array, touched: Touched) -> Floats:
        """For each temper, each touched product's chance of being the next."""
        rows, (linked, counts) = np.arange(len(cart)), read_rows(adjacent, cart)
        yields = np.zeros((touched.size, len(cart)), np.float32)
        yields[touched.places(linked), spread(adjacent, cart, rows)] = counts * self.besides[linked]
        yields[touched.places(cart), rows] = OWN
        places, sizes = touched.places(near.lines), near.sizes.astype(np.float32)
        explained = np.add.reduceat(yields.take(places, axis=0), near.sizes.cumsum() - near.sizes) / sizes[:, None]
        logs = np.log1p(explained / self.strays[cart]).sum(axis=1)
        priors = np.minimum(sizes, SMALL_CART + 1) * (near.freshness + 0.1)
        weights = priors * np.exp(TEMPERS * (logs - logs.max(initial=0)))
        weights /= weights.sum(axis=1, keepdims=True) * (sizes - 1)
        return np.array([totals(places, row, touched.size) for row in weights.repeat(near.sizes, axis=1)])
