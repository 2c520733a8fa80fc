"""How the `auto` recipe is fitted: with orders held out, to learn the ranker, and then on all of them."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from ml.baskets.cart import Blend
from ml.baskets.cases import SMALL_CART
from ml.baskets.content import Content
from ml.baskets.habit import choose_habit
from ml.baskets.links import best
from ml.baskets.lookalikes import Lookalikes
from ml.baskets.popularity import recent_sales, sales
from ml.baskets.questions import Questions
from ml.baskets.ranker_training import CHECKED, DEPTH, train_ranker
from ml.baskets.rehearsal import Rehearsal, rehearsals
from ml.baskets.signals import Signals
from ml.baskets.softmax import SoftmaxBastext
from ml.baskets.vectors import BasketVectors
from ml.device import borrowed
from ml.errors import MissingInputError
from ml.snapshot import Catalog, History

REFIT_EFFORT = 0.3


@dataclass(frozen=True)
class Learned:
    vectors: BasketVectors
    rehearsed: BasketVectors | None = None  # from before it saw the held-out orders


@dataclass(frozen=True)
class Quality:
    """Recall at DEPTH for small carts from the newest orders."""

    ours: float
    popularity: float
    cases: int


def learn_vectors(content: Content, baskets: History) -> Learned:
    if not (baskets.products.sizes > 1).any():
        raise MissingInputError("No order holds two products.")
    count = len(content.prices)
    network = SoftmaxBastext(content, sales(baskets, count))
    if not (planned := rehearsals(baskets)):
        return Learned(network.learn(baskets))
    rehearsed = network.learn(baskets.take(reduce(np.intersect1d, [rehearsal.known for rehearsal in planned])))
    return Learned(network.learn(baskets, REFIT_EFFORT), rehearsed)


def fit_blend(
    catalog: Catalog, baskets: History, content: Content, alike: Lookalikes, learned: Learned
) -> tuple[Blend, Quality | None]:
    def fit(history: History, vectors: BasketVectors = learned.vectors, habit: float = 0) -> Signals:
        return replace(Signals.fit(content, alike, history, vectors), habit=habit)

    habit, ranker, quality = choose_habit(baskets, fit), None, None
    if (rehearsed := learned.rehearsed) and (planned := rehearsals(baskets)):
        # Its matrices are small, so a second thread gains little, and stalls the first whenever its core is busy.
        with borrowed(threads=1):
            questions = Questions.ask(planned, lambda known: fit(baskets.take(known), rehearsed, habit), len(catalog))
            verdict = train_ranker(questions)
            del questions
        ranker, quality = verdict.ranker, _quality(verdict.recall, baskets, planned[0], len(catalog))
    return Blend(fit(baskets, habit=habit), ranker, catalog.available), quality


def top_up(
    earlier: Blend, catalog: Catalog, baskets: History, content: Content, alike: Lookalikes, learned: Learned
) -> Blend:
    """Today's signals, combined as an earlier build learned to."""
    signals = Signals.fit(content, alike, baskets, learned.vectors)
    return Blend(replace(signals, habit=earlier.signals.habit), earlier.ranker, catalog.available)


def _quality(recall: float, baskets: History, rehearsal: Rehearsal, products: int) -> Quality | None:
    sold, recalls = recent_sales(baskets.take(rehearsal.known), products), []
    sellers = best(sold, DEPTH + SMALL_CART)
    sellers = sellers[np.argsort(-sold[sellers])]
    for order, cart, rest in rehearsal.carts:
        if order % CHECKED == 0 and rehearsal.everyday(order, cart):
            recalls.append(np.isin(rest, sellers[~np.isin(sellers, cart)][:DEPTH]).mean())
    return Quality(recall, float(np.mean(recalls)), len(recalls)) if recalls else None
