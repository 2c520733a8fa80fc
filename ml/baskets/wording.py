"""How far a cart's titles, taken together, spell out another product's.

Someone with a red spotty cup and a blue striped bowl may want the red spotty bowl, which is a lookalike of neither.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.arrays import Floats, Ints
from ml.baskets.content import Content, tfidf
from ml.baskets.links import strongest, to_grid, totals

MOST_TOKENS = 10  # a product; its rarest
DOUBT = 0.3  # imagined uses of each token in a cart


@dataclass(frozen=True)
class Wording:
    tokens: Ints  # a row a product, padded with weights of 0
    weights: Floats
    usual: Floats  # each token's share of the order lines

    @classmethod
    def of(cls, content: Content, orders: Floats) -> Self:
        titles = tfidf(content.tokens, 1)
        usual = orders @ titles.sign() / max(orders.sum(), 1) + 1e-4
        return cls(*to_grid(strongest(titles, MOST_TOKENS), MOST_TOKENS), usual.astype(np.float32))

    def compare(self, cart: Ints, products: Ints) -> list[Floats]:
        """The share of each title that the cart has, two measures of how unusual that is, and the mean cosine."""
        held, held_weights = self.tokens[cart].ravel(), self.weights[cart].ravel()
        tokens, weights = self.tokens[products].astype(np.intp), self.weights[products]
        uses, sums = (
            totals(held, values, len(self.usual)).take(tokens) for values in (np.sign(held_weights), held_weights)
        )
        lifts, shares = np.log((uses + DOUBT) / (len(cart) * self.usual.take(tokens) + DOUBT)), weights * weights
        means = [np.vecdot(shares, values) for values in (np.sign(uses), lifts, np.maximum(lifts, 0) ** 2)]
        return [*means, np.log1p(np.vecdot(weights, sums) * (300 / len(cart)))]
