"""What the `auto` recipe learns from a shop's orders and catalog, as tables that a cart can be looked up in."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ml.arrays import Floats
from ml.baskets.content import Content
from ml.baskets.ease import errands, sparse_ease, weighted
from ml.baskets.links import best, look_up, row_of_each, strongest
from ml.baskets.lookalikes import Lenders, Lookalikes
from ml.baskets.nearest_baskets import NearestBaskets
from ml.baskets.origins import Origins
from ml.baskets.popularity import SEASON, ages, freshness, lately, sales, shortness
from ml.baskets.seasons import Seasons
from ml.baskets.tastes import Tastes
from ml.baskets.together import added_together, bought_together, links, often_together, with_borrowed
from ml.baskets.vectors import BasketVectors
from ml.baskets.wording import Wording
from ml.snapshot import History

# The two linear models differ in penalty as well as in weights, so the ranker can lean on the one that suits the shop.
PENALTY, PENALTY_LATELY = 100, 300
LINKS, LINKS_LATELY = 512, 160  # a large cart adds up many small weights
RARE = 1e-5  # a share of the orders
TRAITS = 9
YARDSTICKS = 128  # best sellers, against which BASTEXT's scores are measured


@dataclass(frozen=True)
class Signals:
    together: sparse.csr_array
    together_lately: sparse.csr_array
    adjacent: sparse.csr_array
    often: sparse.csr_array
    linear: sparse.csr_array
    linear_lately: sparse.csr_array
    nearest: NearestBaskets
    origins: Origins
    seasons: Seasons
    wording: Wording
    tastes: Tastes
    alike: Lookalikes
    affinity: float  # how much this shop's customers buy things that are alike
    embeddings: Floats
    contexts: Floats
    orders: Floats
    prices: Floats
    prior: Floats  # the chance of a product whatever the cart
    usual: Floats  # each product's share of the orders
    record: Floats  # a row a product: how it has sold
    traits: Floats  # a row a product: its price, and how its lookalikes have sold
    habit: float = 0  # the weight of `usual` in the standard blend

    @classmethod
    def fit(cls, content: Content, alike: Lookalikes, history: History, vectors: BasketVectors) -> Self:
        count = len(content.prices)
        bought, orders = history.products.matrix(count), sales(history, count)
        short, recent, lenders = shortness(history), lately(history), alike.lenders(orders)
        current, demand = _shares(history, count, recent), _demand(history, orders)
        record = _record(history, orders, demand)
        together, adjacent = bought_together(bought, np.sqrt(short)), added_together(history.products, orders)
        return cls(
            together=together,
            together_lately=strongest(with_borrowed(bought_together(bought, recent), lenders, orders), links(orders)),
            adjacent=adjacent,
            often=often_together(bought),
            linear=sparse_ease(
                bought, [weighted(bought, short**0.25), errands(history.products, count)], PENALTY, LINKS
            ),
            linear_lately=sparse_ease(bought, [weighted(bought, recent / short**0.25)], PENALTY_LATELY, LINKS_LATELY),
            nearest=NearestBaskets.of(history, count),
            origins=Origins.of(demand[1], adjacent),
            seasons=Seasons.of(history, bought),
            wording=Wording.of(content, orders),
            tastes=Tastes.of(content.clues, history, bought),
            alike=alike,
            affinity=_affinity(together, alike, orders),
            embeddings=vectors.embeddings.astype(np.float16),
            contexts=vectors.contexts.astype(np.float16),
            orders=orders,
            prices=content.prices,
            prior=current + 0.1 * lenders.borrow(current) + np.float32(1e-6),
            usual=demand[0],
            record=record,
            traits=_traits(content.prices, lenders, demand, record),
        )

    @cached_property
    def yardsticks(self) -> Floats:
        return self.embeddings[best(self.orders, YARDSTICKS)].astype(np.float32)


def _affinity(together: sparse.csr_array, alike: Lookalikes, orders: Floats) -> float:
    """The slope of the chance of buying a lookalike on its likeness cubed."""
    pairs = alike.table().power(3)
    weights = orders[row_of_each(pairs)] * pairs.data
    return float((weights @ look_up(together, pairs) + 0.1) / (weights @ pairs.data + 2))


def _shares(history: History, products: int, weights: Floats) -> Floats:
    return sales(history, products, weights / weights.sum())


def _demand(history: History, orders: Floats) -> list[Floats]:
    """Each product's share of all orders, and of those of the last month, week and days."""
    recent = (shortness(history) * freshness(history, days) for days in (SEASON, 7, 2))
    return [orders / len(history), *(_shares(history, len(orders), weights) for weights in recent)]


def _record(history: History, orders: Floats, demand: list[Floats]) -> Floats:
    count, sold = len(orders), orders > 0
    line_ages = np.repeat(ages(history), history.products.sizes)
    first_sale, last_sale = np.zeros(count), np.where(sold, np.inf, 0)
    np.maximum.at(first_sale, history.products.items, line_ages)
    np.minimum.at(last_sale, history.products.items, line_ages)
    company = sales(history, count, -np.log(shortness(history))) / orders.clip(min=1)  # the size of its baskets
    always, *trend = np.log1p(np.array(demand) / RARE)
    return np.stack([always, company, *trend, np.log1p(first_sale), np.log1p(last_sale)], axis=1, dtype=np.float32)


def _traits(prices: Floats, lenders: Lenders, demand: list[Floats], record: Floats) -> Floats:
    borrowed = [np.log1p(lenders.borrow(shares) / RARE) for shares in demand[:3]]
    typical = [lenders.borrow(record[:, column].copy()) for column in (0, 1)]
    own = [lenders.shares.sum(axis=1), lenders.shares[:, 0], prices, prices - lenders.borrow(prices)]
    return np.stack([*borrowed, *typical, *own], axis=1, dtype=np.float32)
