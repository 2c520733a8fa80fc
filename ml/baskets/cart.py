"""The next product for a cart, as the web process answers it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml.arrays import Flags, Ints
from ml.baskets.evidence import SHORTLIST, Evidence, Shelf
from ml.baskets.features import describe
from ml.baskets.links import pages
from ml.baskets.ranker import Ranker
from ml.baskets.signals import Signals
from ml.baskets.vectors import BasketVectors
from ml.reasons import Reason

SOLD_OUT = 20  # places on a shortlist for products that may have come back since the build

Pages = Iterator[tuple[Ints, Ints]]  # products, best first, and their reasons


@dataclass(frozen=True)
class Blend:
    """The `auto` recipe's answer."""

    signals: Signals
    ranker: Ranker | None
    available: Flags  # at the build. It only decides where the ranker's time goes; nothing is dropped for it.

    def suggest(self, cart: Ints) -> Pages:
        evidence = Evidence(self.signals, cart)
        shortlists = [evidence.shortlist(shelf, most // evidence.brevity) for shelf, most in self._shelves]
        products = np.concatenate(shortlists)
        rivals = np.arange(len(products)) < len(shortlists[0])
        scores = self.ranker.score(describe(evidence, products), rivals) if self.ranker else evidence.unranked(products)
        products = products[np.argsort(-scores, kind="stable")]
        yield products, evidence.reasons(products)
        rest = evidence.rough(np.arange(len(self.available)))
        rest[cart] = rest[products] = 0
        for page in pages(rest, 4 * SHORTLIST):
            yield page, evidence.reasons(page)

    @cached_property
    def _shelves(self) -> list[tuple[Shelf, int]]:
        kinds = (self.available, SHORTLIST), (~self.available, SOLD_OUT)
        return [(Shelf.of(self.signals, held), most) for held, most in kinds if held.any()]


@dataclass(frozen=True)
class CartModel:
    ids: Ints
    blend: Blend | None = None
    paper: BasketVectors | None = None

    def suggest(self, ids: list[int]) -> Pages:
        """Takes and gives database ids. Those that the build did not know are passed over."""
        places = self.ids.searchsorted(ids).clip(max=len(self.ids) - 1)
        cart = np.unique(places[self.ids[places] == ids])
        for products, reasons in self._pages(cart) if len(cart) else ():
            yield self.ids[products], reasons

    def _pages(self, cart: Ints) -> Pages:
        if self.blend:
            yield from self.blend.suggest(cart)
        elif self.paper:
            scores = self.paper.next_product(cart)
            scores[cart] = 0
            yield from ((page, np.full(len(page), Reason.PREDICTED.value)) for page in pages(scores, SHORTLIST))
