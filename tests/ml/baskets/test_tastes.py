import numpy as np

from ml.baskets import tastes
from ml.baskets.content import Content
from ml.baskets.tastes import RIDGE, UNIT, Tastes, agreement
from tests.ml.baskets.planted import CATALOG, TITLES, at, kinds_of, orders

CLUES, ORDERS = Content.of(CATALOG).clues, orders(900, brands=7)


def learned():
    return Tastes.of(CLUES, ORDERS, ORDERS.products.matrix(len(TITLES)))


def test_a_product_that_never_sold_is_guessed_to_suit_those_who_buy_its_kind():
    unsold = np.flatnonzero([title.startswith("Fig") for title in TITLES])
    found = learned()
    for scores in found.compare(found.in_cart(at("Oak drill")), unsold):
        assert kinds_of(unsold[np.argsort(-scores)[:2]]) == {"drill", "goggles"}


def test_the_stray_product_of_a_cart_counts_least():
    weights = agreement(learned().in_cart(at("Oak drill", "Elm tent", "Ash drill")))
    assert weights[1] < 1 < min(weights[0], weights[2])


def test_the_weights_of_a_cart_of_any_size_have_a_mean_of_one():
    for size in (1, 4, 2000):
        assert np.isclose(agreement(learned().in_cart(np.arange(size) % 8)).mean(), 1)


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
