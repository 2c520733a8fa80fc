"""The orders and products that a build hides from itself, to learn how its signals should be combined."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml.arrays import Ints
from ml.baskets.cases import SMALL_CART
from ml.snapshot import History

DATE_SHARE, LAUNCH_SHARE = 1 / 12, 1 / 8  # of the orders of several products
LEAST_HELD, MOST_HELD = 100, 4000  # such orders; fewer teach nothing reliable
LEAST_REHEARSALS, USUAL_REHEARSALS = 3, 8
LINES_IN_ALL = 4_000_000  # each rehearsal fits the signals anew, so a long history gets fewer
AMPLE_LINES = 50_000  # a date that knows so many is worth adding to the usual ones
UNRELEASED = 0.1  # of the products, at a launch
SMALL_CARTS, LARGE_CARTS = 7000, 3200  # at most, at a date and at a launch
FEW_CARTS = 400  # of the other size
LARGE_SHARE = 0.9  # of its order, at least

Cart = tuple[int, Ints, Ints]  # a held-out order, a part of it as a cart, and the rest


@dataclass(frozen=True)
class Rehearsal:
    known: Ints  # the orders that the signals may learn from
    carts: list[Cart]
    unreleased: Ints  # products that are on no shelf, and in none of those orders
    is_launch: bool = False

    def history(self, baskets: History) -> History:
        known = baskets.take(self.known)
        return History(known.products.where(~np.isin(known.products.items, self.unreleased)), known.times)


def rehearsals(baskets: History, products: int) -> tuple[list[Rehearsal], list[Rehearsal]]:
    """Dates, the earliest first, and launches. A shop with too few orders has neither."""
    rng, pairable = np.random.default_rng(0), np.flatnonzero(baskets.products.sizes > 1)
    if len(pairable) < 6 * LEAST_HELD:
        return [], []
    lines = len(baskets.products.items)
    usual = np.clip(min(LINES_IN_ALL // lines, len(pairable) // (2 * LEAST_HELD)), LEAST_REHEARSALS, USUAL_REHEARSALS)
    launches = [_launch(baskets, pairable, products, rng) for _ in range(usual * 3 // 8)]
    spare_lines = LINES_IN_ALL - len(launches) * lines * (1 - LAUNCH_SHARE)
    periods = _periods(baskets, pairable, usual - len(launches), spare_lines)
    return [_date(baskets, period, rng) for period in periods], launches


def _periods(baskets: History, pairable: Ints, least: int, spare_lines: float) -> Ints:
    """The newest runs of orders, a row each. One date alone teaches that month's accidents."""
    step = _held(len(pairable) * DATE_SHARE)
    periods = pairable[step + len(pairable) % step :].reshape(-1, step)
    lines_known = baskets.products.offsets[periods[::-1, 0]]
    worthwhile = (lines_known >= AMPLE_LINES) & (lines_known.cumsum() <= spare_lines)
    return periods[-max(least, worthwhile.sum()) :]


def _held(orders: float) -> int:
    return int(np.clip(orders, LEAST_HELD, MOST_HELD))


def _date(baskets: History, held: Ints, rng: np.random.Generator) -> Rehearsal:
    """The shop as it was before these orders. A product that first sold after them was probably not listed yet."""
    carts = [*_small_carts(baskets, held, SMALL_CARTS, rng), *_large_carts(baskets, held, FEW_CARTS, rng)]
    so_far, later = np.split(baskets.products.items, [baskets.products.offsets[held[-1] + 1]])
    return Rehearsal(np.arange(held[0]), carts, np.setdiff1d(later, so_far))


def _launch(baskets: History, pairable: Ints, products: int, rng: np.random.Generator) -> Rehearsal:
    """Orders from all seasons, in a shop where some products are new. Those turn up in carts and as lookalikes too."""
    held = rng.choice(pairable, _held(len(pairable) * LAUNCH_SHARE), replace=False)
    carts = [*_small_carts(baskets, held, FEW_CARTS, rng), *_large_carts(baskets, held, LARGE_CARTS, rng)]
    unreleased = rng.choice(products, int(products * UNRELEASED) + 1, replace=False)
    return Rehearsal(np.delete(np.arange(len(baskets)), held), carts, unreleased, is_launch=True)


def _small_carts(baskets: History, held: Ints, most: int, rng: np.random.Generator) -> Iterator[Cart]:
    """The orders take turns, since drawing them at random would miss some and repeat others."""
    sizes = baskets.products.sizes[held]
    turns = rng.permutation(np.repeat(held, np.minimum(sizes, SMALL_CART + 1)))
    for order in turns[: np.clip(sizes.sum() // 5, LEAST_HELD, most)]:
        products = rng.permutation(baskets.products[order])
        yield order, *np.split(products, [min(int(rng.integers(1, SMALL_CART + 1)), len(products) - 1)])


def _large_carts(baskets: History, held: Ints, most: int, rng: np.random.Generator) -> Iterator[Cart]:
    sizes = baskets.products.sizes[held]
    lines = sizes * (sizes > SMALL_CART + 1)
    if lines.any():
        for order in rng.choice(held, min(lines.sum() // 10, most), p=lines / lines.sum()):
            products = rng.permutation(baskets.products[order])
            yield order, *np.split(products, [int(len(products) * rng.uniform(LARGE_SHARE, 1))])
