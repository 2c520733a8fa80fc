"""What else was in the past baskets that are most like a cart. It sees combinations, where pairs cannot."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Ints, Lists
from ml.baskets.links import best, compact, read_rows, strongest, totals
from ml.baskets.popularity import SEASON, freshness
from ml.baskets.touched import Touched
from ml.snapshot import History
from ml.text import rarity

MOST_LINES = 2_000_000  # the newest are kept
BASKETS_A_PRODUCT = 1500
NEIGHBOURS = 100
RIDGE = 0.5
LARGE_CART = 8  # products; fewer match too many baskets equally well


@dataclass(frozen=True)
class Votes:
    """For each touched product, the share of the neighbours that hold it, under several weightings of them."""

    likeness: float  # of the nearest basket
    freshness: float  # of the neighbours: whether this is a cart of the present season
    broad: Floats
    closest: Floats
    recent: Floats
    within: Floats  # by how nearly the cart holds all of a neighbour
    around: Floats  # by how nearly a neighbour holds all of the cart
    fitted: Floats  # no share: a regression on the neighbours, in which near copies of one basket count once


@dataclass(frozen=True)
class Neighbours:
    lines: Ints  # their products, end to end
    sizes: Ints
    cosines: Floats
    freshness: Floats
    fitted: Floats
    comparable: int  # the cart's products that are in any past basket

    def votes(self, touched: Touched, in_cart: Floats) -> Votes:
        places, nearest = touched.places(self.lines), float(self.cosines.max(initial=0))
        broad, sizes = self.cosines / nearest, self.sizes.astype(np.float32)
        closest, recent = broad**6, broad * self.freshness * 10 / (sizes + 4)
        shared = np.add.reduceat(in_cart[places], self.sizes.cumsum() - self.sizes)
        within = 20 * shared * (shared / sizes) ** 3
        around = 20 * shared * (shared / self.comparable) ** 4 * (self.freshness + 0.1) / sizes
        weights = np.array([broad, closest, recent, within, around])
        weights = np.vstack([weights / (weights.sum(axis=1, keepdims=True) + 1), self.fitted])
        sums = [totals(places, row, touched.size) for row in weights.repeat(self.sizes, axis=1)]
        return Votes(nearest, float(closest @ self.freshness / (closest.sum() + 1e-9)), *sums)


@dataclass(frozen=True)
class NearestBaskets:
    baskets: Lists
    holding: sparse.csr_array  # product by basket
    rarities: Floats
    freshness: Floats

    @classmethod
    def of(cls, history: History, products: int) -> Self:
        sizes = history.products.sizes
        history = history.take(np.flatnonzero((sizes > 1) & (sizes[::-1].cumsum()[::-1] <= MOST_LINES)))
        bought = history.products.matrix(products)
        # A cart is no less like a past basket for holding a product that was not on sale then.
        rarities = rarity(bought) * (bought.sum(axis=0) > 0)
        lengths = np.sqrt(bought @ rarities**2)
        holding = bought.T.tocsr()
        holding.data = holding.indices + np.float32(1)
        holding = strongest(holding, BASKETS_A_PRODUCT)
        holding.data = np.repeat(rarities**2, np.diff(holding.indptr)) / lengths[holding.indices]
        return cls(history.products, compact(holding), rarities, freshness(history, 2 * SEASON))

    def to(self, cart: Ints) -> Neighbours:
        overlaps = totals(*read_rows(self.holding, cart), len(self.freshness))
        sharing = np.flatnonzero(overlaps > 0)
        near = sharing[best(overlaps[sharing], NEIGHBOURS)]
        cosines = overlaps[near] / np.linalg.norm(self.rarities[cart])
        lines, sizes = self._lines(near)
        fitted = self._regress(lines, sizes, cosines) if len(cart) >= LARGE_CART else np.zeros_like(cosines)
        return Neighbours(
            lines, sizes, cosines, self.freshness[near], fitted, int(np.count_nonzero(self.rarities[cart]))
        )

    def _regress(self, lines: Ints, sizes: Ints, cosines: Floats) -> Floats:
        """Each neighbour's weight in a kernel ridge regression, with the squared cosine as the kernel."""
        held = Touched(len(self.rarities), lines)
        bought = np.zeros((len(sizes), held.size), np.float32)
        bought[np.repeat(np.arange(len(sizes)), sizes), held.places(lines)] = self.rarities[lines]
        overlaps = bought @ bought.T
        kernel = overlaps**2 / np.outer(overlaps.diagonal(), overlaps.diagonal())
        return np.linalg.solve(kernel + RIDGE * np.eye(len(sizes), dtype=np.float32), cosines**2)

    def _lines(self, near: Ints) -> tuple[Ints, Ints]:
        """Like `Lists.take`, without a pass over all baskets."""
        starts = self.baskets.offsets[near]
        sizes = self.baskets.offsets[near + 1] - starts
        return self.baskets.items[np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes)], sizes
