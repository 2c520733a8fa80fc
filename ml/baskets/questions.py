"""The rehearsals' carts as lists for the ranker to learn from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.arrays import Flags, Floats, Ints
from ml.baskets.evidence import SHORTLIST, Evidence, Shelf
from ml.baskets.features import WIDTH, describe
from ml.baskets.rehearsal import Rehearsal
from ml.baskets.signals import Signals


@dataclass(frozen=True)
class Questions:
    """Lists to rank, padded to one length. Each cart gives its shortlist, and a random list that stands as new."""

    products: Ints
    features: Floats
    listed: Flags
    answers: Floats  # each product's share of what the shopper went on to buy
    orders: Ints
    real: Flags  # a shortlist
    everyday: Flags  # the shortlist of a small cart from the newest orders

    @classmethod
    def ask(cls, rehearsals: list[Rehearsal], fit: Callable[[Ints], Signals], products: int) -> Self:
        shape = count, _ = 2 * sum(len(rehearsal.carts) for rehearsal in rehearsals), min(SHORTLIST, products)
        questions = cls(
            products=np.zeros(shape, np.int32),
            features=np.zeros((*shape, WIDTH), np.float16),
            listed=np.zeros(shape, bool),
            answers=np.zeros(shape, np.float32),
            orders=np.zeros(count, np.int64),
            real=np.arange(count) % 2 == 0,
            everyday=np.zeros(count, bool),
        )
        rng, row = np.random.default_rng(0), 0
        for rehearsal in rehearsals:
            signals = fit(rehearsal.known)
            shelf = Shelf.of(signals, np.ones(products, bool))
            for order, cart, rest in rehearsal.carts:
                evidence, wanted = Evidence(signals, cart), rest[: shape[1] // 8 + 1]
                others = np.setdiff1d(rng.choice(products, shape[1] - len(wanted), replace=False), [*cart, *rest], True)
                questions._write(row, evidence, evidence.shortlist(shelf), rest)
                questions._write(row + 1, evidence, np.concatenate([wanted, others]), wanted)
                questions.orders[row : row + 2] = order
                questions.everyday[row] = rehearsal.everyday(order, cart)
                row += 2
        return questions

    def _write(self, row: int, evidence: Evidence, products: Ints, bought: Ints) -> None:
        places = row, slice(len(products))
        self.products[places], self.listed[places] = products, True
        self.features[places] = describe(evidence, products, as_new=not self.real[row])
        self.answers[places] = (products[:, None] == bought).any(axis=1) / len(bought)
