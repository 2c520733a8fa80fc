"""What the signals say about one cart: a shortlist, its standard order, and each product's reason."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.arrays import Flags, Floats, Ints
from ml.baskets.links import best, read_rows, spread
from ml.baskets.lookalikes import Lenders
from ml.baskets.nearest_baskets import LARGE_CART
from ml.baskets.signals import Signals
from ml.baskets.together import DOUBT
from ml.baskets.touched import Touched
from ml.reasons import Reason

SHORTLIST = 200
NEWCOMERS = 500
SHARED = 0.3  # how much of its lookalikes' score a product gets
ALIKE = 0.3  # the likeness that a reason may call alike


@dataclass(frozen=True)
class Shelf:
    """The products that a shortlist is drawn from."""

    held: Flags
    favourites: Ints  # all of them, the likeliest in any cart first
    newcomers: Ints  # the newest of them that have never sold
    lenders: Lenders

    @classmethod
    def of(cls, signals: Signals, held: Flags) -> Self:
        products = np.flatnonzero(held)
        favourites = products[np.argsort(-(signals.prior + signals.habit * signals.usual)[products], kind="stable")]
        newcomers = products[signals.orders[products] == 0][-NEWCOMERS:]
        return cls(held, favourites, newcomers, signals.alike.lenders(signals.orders, newcomers))


class Evidence:
    """Its vectors have one value for each place of `touched`."""

    def __init__(self, signals: Signals, cart: Ints) -> None:
        self.signals, self.cart, self.root = signals, cart, len(cart) ** -0.5
        self.brevity = 1 if len(cart) >= LARGE_CART else 2  # a small cart's answer is as good from half a shortlist
        self.near = near = signals.nearest.to(cart)
        self.partners = read_rows(signals.together, cart)
        neighbours, counts = read_rows(signals.adjacent, cart)
        self.neighbours = neighbours, counts / spread(signals.adjacent, cart, signals.orders[cart] + DOUBT)
        self.partners_lately = read_rows(signals.together_lately, cart)
        self.similar = signals.alike.products[cart].ravel(), signals.alike.likeness[cart].ravel() ** 3
        self.often = read_rows(signals.often, cart)
        linear = (read_rows(table, cart) for table in (signals.linear, signals.linear_lately))
        links = [self.partners, self.neighbours, self.similar, self.partners_lately, *linear]
        self.touched = Touched(len(signals.orders), cart, near.lines, self.often[0], *(link[0] for link in links))
        sums = (self.touched.totals(*link) for link in links)
        self.together, self.adjacent, self.alike, self.lately, self.linear, self.linear_lately = sums
        self.together /= len(cart)
        self.in_cart = self.touched.totals(cart, np.ones(len(cart), np.float32))
        self.beside, self.votes = self.touched.totals(neighbours, counts), near.votes(self.touched, self.in_cart)
        self._linked = (
            np.maximum(2 * self.linear + self.votes.fitted + 2 * self.root * self.linear_lately, 0)
            + (self.together + self.lately * (2 / len(cart)) + self.votes.broad + self.votes.closest)
            + self.root * (signals.affinity * self.alike + self.adjacent)
        )

    def rough(self, products: Ints) -> Floats:
        """The standard blend. It draws the shortlist, and the ranker learns only how to correct it."""
        return self._linked.take(self.touched.places(products)) + self.signals.prior.take(products)

    def own(self, products: Ints) -> Floats:
        """With the shop's lean towards best sellers."""
        return self.rough(products) + self.signals.habit * self.signals.usual[products]

    def borrowed(self, lenders: Lenders) -> Floats:
        return np.vecdot(self.rough(lenders.products), lenders.shares)

    def shortlist(self, shelf: Shelf, most: int = SHORTLIST) -> Ints:
        favourites = shelf.favourites[: most + len(self.cart)]
        running = Touched(len(shelf.held), self.touched.products, favourites, shelf.newcomers)
        scores = self.own(running.products) * shelf.held[running.products]
        scores[running.places(shelf.newcomers) - 1] += SHARED * self.borrowed(shelf.lenders)
        scores[running.places(self.cart) - 1] = 0
        left = np.flatnonzero(scores > 0)
        return running.products[left[best(scores[left], most)]]

    def unranked(self, products: Ints) -> Floats:
        """The scores in a shop with too few orders for a ranker. Each product shares in its lookalikes' evidence."""
        return self.own(products) + SHARED * self.borrowed(self.signals.alike.lenders(self.signals.orders, products))

    def reasons(self, products: Ints) -> Ints:
        """The strongest thing that is true of each product."""
        places = self.touched.places(products)
        claims = {
            Reason.BOUGHT_TOGETHER: self.touched.totals(*self.often)[places] > 0,
            Reason.BOUGHT_TOGETHER_BEFORE: (self.together[places] + self.adjacent[places]) > 0,
            Reason.IN_SIMILAR_ORDERS: self.votes.broad[places] > 0,
            Reason.LIKE_THE_CART: self.touched.peaks(*self.similar)[places] > ALIKE**3,
            Reason.PREDICTED: self.signals.orders[products] > 0,
        }
        reasons = np.full(len(products), Reason.FROM_THE_RANGE.value)
        for reason, holds in reversed(claims.items()):
            reasons[holds] = reason.value
        return reasons
