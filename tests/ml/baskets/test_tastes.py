import numpy as np

from ml.baskets import tastes
from ml.baskets.content import Content
from ml.baskets.tastes import RIDGE, UNIT, Tastes
from tests.ml.baskets.planted import CATALOG, TITLES, at, kinds_of, orders

CLUES, ORDERS = Content.of(CATALOG).clues, orders(900, brands=7)


def learned():
    return Tastes.of(CLUES, ORDERS, ORDERS.products.matrix(len(TITLES)))


def test_a_product_that_never_sold_is_guessed_to_suit_those_who_buy_its_kind():
    unsold = np.flatnonzero([title.startswith("Fig") for title in TITLES])
    for scores in learned().compare(at("Oak drill"), unsold):
        assert kinds_of(unsold[np.argsort(-scores)[:2]]) == {"drill", "goggles"}


def test_a_guess_is_a_ridge_regression_on_the_other_best_sellers(monkeypatch):
    monkeypatch.setattr(tastes, "MOST_PRODUCTS", 30)
    monkeypatch.setattr(tastes, "_packed", lambda vectors: vectors)
    found, clues = learned(), CLUES.toarray()
    for product, guessed in enumerate(found.guessed):
        others = np.setdiff1d(np.flatnonzero(found.slots), product)
        gram = clues[others] @ clues[others].T + RIDGE * np.eye(len(others))
        expected = clues[product] @ clues[others].T @ np.linalg.inv(gram) @ found.observed[found.slots[others]]
        assert np.allclose(guessed, expected, atol=0.005)


def test_packing_moves_no_value_by_more_than_half_a_step(monkeypatch):
    packed = learned()
    monkeypatch.setattr(tastes, "_packed", lambda vectors: vectors)
    assert np.allclose(packed.guessed / UNIT, learned().guessed, atol=0.004)
