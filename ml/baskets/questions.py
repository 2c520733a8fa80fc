"""A rehearsal's carts as lists for the ranker to learn from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml.arrays import Floats, Ints
from ml.baskets.evidence import SHORTLIST, Evidence, Shelf
from ml.baskets.features import describe
from ml.baskets.rehearsal import Rehearsal
from ml.baskets.signals import Signals


@dataclass(frozen=True)
class Question:
    order: int
    cart: Ints
    products: Ints
    features: Floats
    answers: Floats  # each product's share of what the shopper went on to buy
    as_new: bool


def ask(rehearsal: Rehearsal, signals: Signals) -> Iterator[Question]:
    """Each cart's shortlist, if it holds an answer. At a launch, also a random list whose products all stand as new."""
    count, rng = len(signals.orders), np.random.default_rng(len(rehearsal.known))
    # Unreleased products sell like any other, so on a shortlist they would teach too much faith in the never-sold.
    shelf = Shelf.of(signals, ~np.isin(np.arange(count), rehearsal.unreleased))
    for order, cart, rest in rehearsal.carts:
        evidence = Evidence(signals, cart)
        lists = [(evidence.shortlist(shelf, SHORTLIST // evidence.brevity), rest, False)]
        if rehearsal.is_launch:
            drawn, wanted = rng.choice(count, min(SHORTLIST, count), replace=False), rest[: SHORTLIST // 8]
            lists.append((np.append(wanted, np.setdiff1d(drawn, [*cart, *rest], True)), wanted, True))
        for products, bought, as_new in lists:
            answers = (products[:, None] == bought).any(axis=1) / np.float32(len(bought))
            if answers.any():
                features = describe(evidence, products, as_new).astype(np.float16, order="C")
                yield Question(order, cart, products, features, answers, as_new)
