"""The orders that a build hides from itself, to learn how its signals should be combined."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml.arrays import Ints
from ml.baskets.cases import SMALL_CART
from ml.snapshot import History

HELD_SHARE = 1 / 12  # of the orders, twice: the newest, and a random sample for the carts that are out of season
LONG_SHARE = 1 / 8
MOST_HELD = 4000
LEAST_BASKETS = 100  # held out, with two products or more; fewer teach nothing reliable
MOST_CARTS = 5000  # in one rehearsal
LARGE_SHARE = 0.9  # of its order, at least

Cart = tuple[int, Ints, Ints]  # a held-out order, a part of it as a cart, and the rest


@dataclass(frozen=True)
class Rehearsal:
    known: Ints  # the orders that the signals may learn from
    carts: list[Cart]
    today: int  # the first of the shop's newest orders

    def everyday(self, order: int, cart: Ints) -> bool:
        return order >= self.today and len(cart) <= SMALL_CART


def rehearsals(baskets: History) -> list[Rehearsal]:
    """None for a shop with too few orders. The same orders always give the same ones."""
    rng, everything = np.random.default_rng(0), np.arange(len(baskets))
    latest = _at_the_end(baskets, everything, rng)
    if not latest:
        return []
    # One date alone teaches that month's accidents.
    return list(filter(None, [latest, _at_the_end(baskets, latest.known, rng), _of_long_orders(baskets, rng)]))


def _at_the_end(baskets: History, orders: Ints, rng: np.random.Generator) -> Rehearsal | None:
    """Small carts come mostly from the newest of these orders."""
    share, pairable = min(int(len(orders) * HELD_SHARE), MOST_HELD), baskets.products.sizes > 1
    cut = len(orders) - share
    hidden = np.arange(len(orders)) >= cut
    hidden[rng.choice(cut, share, replace=False)] = True
    known, held = orders[~hidden], orders[hidden & pairable[orders]]
    if len(held) < LEAST_BASKETS or not pairable[known].any():
        return None
    small = _small_carts(baskets, held, np.where(held >= orders[cut], 4, 1), rng)
    today = cut if len(orders) == len(baskets) else len(baskets)
    return Rehearsal(known, [*small, *_large_carts(baskets, held, MOST_CARTS // 2, rng)], today)


def _of_long_orders(baskets: History, rng: np.random.Generator) -> Rehearsal | None:
    """Long orders are few and differ much, so large carts need more of them than the two dates hide."""
    hidden = rng.choice(len(baskets), int(len(baskets) * LONG_SHARE), replace=False)
    held = hidden[baskets.products.sizes[hidden] > SMALL_CART + 1]
    if len(held) < LEAST_BASKETS or len(hidden) > 2 * MOST_HELD:
        return None
    known = np.delete(np.arange(len(baskets)), hidden)
    return Rehearsal(known, list(_large_carts(baskets, held, MOST_CARTS, rng)), len(baskets))


def _small_carts(baskets: History, held: Ints, weights: Ints, rng: np.random.Generator) -> Iterator[Cart]:
    sizes = baskets.products.sizes[held]
    chances = np.minimum(sizes, SMALL_CART + 1) * weights
    count = min(max(sizes.sum() // 6, 2 * LEAST_BASKETS), MOST_CARTS // 2)
    for order in rng.choice(held, count, p=chances / chances.sum()):
        products = rng.permutation(baskets.products[order])
        yield order, *np.split(products, [min(int(rng.integers(1, SMALL_CART + 1)), len(products) - 1)])


def _large_carts(baskets: History, held: Ints, most: int, rng: np.random.Generator) -> Iterator[Cart]:
    sizes = baskets.products.sizes[held]
    lines = sizes * (sizes > SMALL_CART + 1)
    if lines.any():
        for order in rng.choice(held, min(lines.sum() // 10, most), p=lines / lines.sum()):
            products = rng.permutation(baskets.products[order])
            yield order, *np.split(products, [int(len(products) * rng.uniform(LARGE_SHARE, 1))])
