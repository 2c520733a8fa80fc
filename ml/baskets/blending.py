"""How the `auto` recipe is fitted: with orders held out, to learn the ranker, and then on all of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from ml.arrays import Ints
from ml.baskets.cart import Blend
from ml.baskets.cases import SMALL_CART
from ml.baskets.content import Content
from ml.baskets.habit import choose_habit
from ml.baskets.links import best
from ml.baskets.lookalikes import Lookalikes
from ml.baskets.popularity import recent_sales, sales
from ml.baskets.questions import Question, ask
from ml.baskets.ranker import Network
from ml.baskets.ranker_training import DEPTH, found, is_checked, train_ranker
from ml.baskets.rehearsal import Rehearsal, rehearsals
from ml.baskets.signals import Signals
from ml.baskets.softmax import SoftmaxBastext
from ml.baskets.vectors import BasketVectors
from ml.device import borrowed, on_cpu
from ml.errors import MissingInputError
from ml.snapshot import Catalog, History

FIRST_EFFORT, LATER_EFFORT = 0.8, 0.3


@dataclass(frozen=True)
class Quality:
    """Recall at DEPTH for small carts from the newest orders."""

    ours: float
    popularity: float
    cases: int


def learn_vectors(content: Content, baskets: History) -> BasketVectors:
    if not (baskets.products.sizes > 1).any():
        raise MissingInputError("No order holds two products.")
    return SoftmaxBastext(content, sales(baskets, len(content.prices))).learn(baskets)


def fit_blend(
    catalog: Catalog, baskets: History, content: Content, alike: Lookalikes, vectors: BasketVectors
) -> tuple[Blend, Quality | None]:
    def fit(history: History, vectors: BasketVectors = vectors, habit: float = 0) -> Signals:
        return replace(Signals.fit(content, alike, history, vectors), habit=habit)

    habit, ranker, quality = choose_habit(baskets, fit), None, None
    dates, launches = rehearsals(baskets, len(catalog))
    if dates:
        # Its matrices are small, so a second thread gains little, and stalls the first whenever its core is busy.
        with on_cpu(), borrowed(threads=1):
            rehearse = partial(_rehearse, baskets=baskets, content=content, fit=partial(fit, habit=habit))
            # Apart, or the dates' BASTEXT could not learn from the orders that the launches hide.
            asked = [*rehearse(dates), *rehearse(launches)]
            ranker, judged = train_ranker([question for questions in asked for question in questions])
        quality = _quality(judged, asked[len(dates) - 1], dates[-1], baskets, len(catalog))
        del asked
    return Blend(fit(baskets, habit=habit), ranker, catalog.available), quality


def top_up(
    earlier: Blend, catalog: Catalog, baskets: History, content: Content, alike: Lookalikes, vectors: BasketVectors
) -> Blend:
    """Today's signals, combined as an earlier build learned to."""
    signals = Signals.fit(content, alike, baskets, vectors)
    return Blend(replace(signals, habit=earlier.signals.habit), earlier.ranker, catalog.available)


def _rehearse(
    planned: list[Rehearsal], baskets: History, content: Content, fit: Callable[[History, BasketVectors], Signals]
) -> Iterator[list[Question]]:
    """One BASTEXT serves them all in turn, so it learns from no order that a later one hides."""
    network = SoftmaxBastext(content, sales(baskets, len(content.prices)))
    for turn, rehearsal in enumerate(planned):
        safe = reduce(np.intersect1d, [later.known for later in planned[turn:]])
        vectors = network.learn(baskets.take(safe), LATER_EFFORT if turn else FIRST_EFFORT)
        yield list(ask(rehearsal, fit(rehearsal.history(baskets), vectors)))


def _quality(
    network: Network | None, questions: list[Question], date: Rehearsal, baskets: History, products: int
) -> Quality | None:
    def counts(order: int, cart: Ints) -> bool:
        return is_checked(order) and len(cart) <= SMALL_CART

    sold = recent_sales(date.history(baskets), products)
    sellers = best(sold, DEPTH + SMALL_CART)
    sellers = sellers[np.argsort(-sold[sellers])]
    cases = [(cart, rest) for order, cart, rest in date.carts if counts(order, cart)]
    if not cases:
        return None
    ours = sum(found(question, network).sum() for question in questions if counts(question.order, question.cart))
    popularity = sum(np.isin(rest, sellers[~np.isin(sellers, cart)][:DEPTH]).mean() for cart, rest in cases)
    return Quality(float(ours) / len(cases), float(popularity) / len(cases), len(cases))
