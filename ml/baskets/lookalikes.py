"""Products that resemble each other in title, category, brand and price. A new product borrows from them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Ints
from ml.baskets.content import Content, tfidf
from ml.baskets.links import (
    from_grid,
    row_of_each,
    scale_rows,
    strongest,
    strongest_product,
    to_grid,
    without_diagonal,
)

LOOKALIKES = 32
PRODUCTS_A_TOKEN = 400  # a commoner token links only its best matches, which keeps the work linear
PAIRS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Lookalikes:
    """A row for each product, most alike first, padded with a likeness of 0."""

    products: Ints
    likeness: Floats  # from 0 to 1

    @classmethod
    def of(cls, content: Content, orders: Floats) -> Self:
        """Among equally alike products, the better sellers are kept."""
        tokens, pieces = tfidf(content.tokens, 1), tfidf(content.pieces, 0.5)
        holders = strongest(scale_rows(tokens, 1 + np.log1p(orders) / 1000).T.tocsr(), PRODUCTS_A_TOKEN)
        found = without_diagonal(strongest_product(tokens, holders, LOOKALIKES * 3 // 2))
        owners = row_of_each(found)
        for start in range(0, found.nnz, PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            found.data[part] = (pieces[owners[part]] * pieces[found.indices[part]]).sum(axis=1)
        # The products of one range tend to share a price to the cent.
        gaps = np.abs(content.prices[owners] - content.prices[found.indices])
        found.data *= (2 + np.exp(-2 * gaps) + (gaps < 0.001)) / 4
        products, likeness = to_grid(found, LOOKALIKES * 3 // 2)
        order = np.argsort(-likeness, axis=1, kind="stable")[:, :LOOKALIKES]
        return cls(np.take_along_axis(products, order, axis=1), np.take_along_axis(likeness, order, axis=1))

    def table(self) -> sparse.csr_array:
        return from_grid(self.products, self.likeness)

    def lenders(self, orders: Floats, products: Ints | slice = slice(None)) -> "Lenders":
        """The lookalikes of these products that have sold."""
        others, likeness = self.products[products], self.likeness[products]
        return Lenders.weighted(others, likeness * (orders.take(others) > 0))


@dataclass(frozen=True)
class Lenders:
    products: Ints
    shares: Floats

    @classmethod
    def weighted(cls, products: Ints, likeness: Floats) -> Self:
        weights = likeness * likeness * likeness
        return cls(products.astype(np.intp, copy=False), weights / (weights.sum(axis=1, keepdims=True) + 0.01))

    def borrow(self, values: Floats) -> Floats:
        """For each row, the weighted mean of its lenders' values."""
        return np.vecdot(values.take(self.products), self.shares)
