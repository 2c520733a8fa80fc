from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml import archive
from ml.baskets.blending import learn_vectors, top_up
from ml.baskets.cart import CartModel
from ml.baskets.content import Content
from ml.baskets.evidence import SHARED, Evidence, Shelf
from ml.baskets.features import FLOOR, STANDING, describe
from ml.errors import MissingInputError
from ml.reasons import Reason
from ml.snapshot import Catalog
from tests.ml.baskets.planted import CATALOG, TITLES, alike_in, at, blend_of, history, kinds_of, orders

ORDERS = orders(900, brands=7)


def suggested(blend, cart):
    return np.concatenate([products for products, _ in blend.suggest(np.array(cart))]).tolist()


@pytest.fixture(scope="module")
def fitted():
    return blend_of(CATALOG, ORDERS)


@pytest.fixture(scope="module")
def blend(fitted):
    return fitted[0]


def test_a_cart_gets_the_complements_of_all_its_products(blend):
    assert kinds_of(suggested(blend, at("Oak drill"))[:6]) == {"goggles"}
    assert kinds_of(suggested(blend, at("Oak drill", "Elm tent"))[:12]) == {"goggles", "lantern"}


def test_held_out_quality_beats_popularity(fitted):
    _, quality = fitted
    assert quality.ours > 0.9 > quality.popularity


def test_products_that_never_sold_are_ranked_by_what_their_lookalikes_are_bought_with(blend):
    unsold = [product for product in suggested(blend, at("Oak drill")) if TITLES[product].startswith("Fig")]
    assert TITLES[unsold[0]] == "Fig goggles"


def test_a_cart_of_a_product_that_never_sold_gets_its_lookalikes_complements(blend):
    assert kinds_of(suggested(blend, at("Fig drill"))[:3]) == {"goggles"}


@given(cart=st.sets(st.integers(0, len(TITLES) - 1), min_size=1))
def test_every_product_outside_the_cart_comes_once_with_a_true_reason(blend, cart):
    cart, bought = sorted(cart), ORDERS.products.matrix(len(TITLES))
    products, reasons = map(np.concatenate, zip(*blend.suggest(np.array(cart)), strict=True))
    assert sorted([*products, *cart]) == list(range(len(TITLES)))
    shared = (bought[:, cart].T @ bought).toarray().max(axis=0)[products]
    assert (shared[reasons == Reason.BOUGHT_TOGETHER] >= 3).all()
    assert (shared[reasons == Reason.BOUGHT_TOGETHER_BEFORE] >= 1).all()


def test_a_product_that_was_sold_out_at_the_build_is_still_suggested(blend):
    best = suggested(blend, at("Oak drill"))[0]
    assert suggested(replace(blend, available=np.arange(len(TITLES)) != best), at("Oak drill"))[0] == best


def test_a_saved_model_answers_alike_and_passes_over_unknown_ids(blend):
    model = archive.load(CartModel, archive.dump(CartModel(CATALOG.ids + 100, blend)))
    assert (next(model.suggest([5, 100, 999]))[0] - 100).tolist() == suggested(blend, [0])
    assert not list(model.suggest([999]))


def test_the_ranker_starts_from_the_standard_blend(blend):
    evidence, products = Evidence(blend.signals, at("Fig tent")), np.arange(len(TITLES))
    features = describe(evidence, products)
    assert np.allclose(np.exp(features[:, 0]) - FLOOR, evidence.unranked(products), atol=0.01)
    assert np.isfinite(features).all()
    assert (features[:, STANDING] == blend.signals.traits).all()


@pytest.fixture(scope="module")
def wide():
    """A shop in which a cart touches few of the products, and a fifth of them have never sold."""
    rng = np.random.default_rng(0)
    catalog = Catalog.titled([f"range{n % 100} model{n}" for n in range(500)])
    return blend_of(catalog, history([rng.choice(400, 3, replace=False) for _ in range(400)]))[0].signals


@given(cart=st.sets(st.integers(0, 499), min_size=1, max_size=9), habit=st.sampled_from([0, 30]), gap=st.integers(1, 3))
def test_a_shortlist_is_the_best_of_the_whole_shelf_though_few_products_are_scored(wide, cart, habit, gap):
    signals, everything = replace(wide, habit=habit), np.arange(500)
    evidence, shelf = Evidence(signals, np.array(sorted(cart))), Shelf.of(signals, everything % gap == 0)
    scores = evidence.own(everything) * shelf.held
    scores[shelf.newcomers] += SHARED * evidence.borrowed(shelf.lenders)
    scores[evidence.cart] = 0
    assert sorted(scores[evidence.shortlist(shelf, 60)]) == sorted(scores)[-60:]


def test_the_ranker_learns_what_the_rough_blend_cannot_know():
    """Here partners go out of fashion within days, far faster than the standard blend assumes."""
    rng, days = np.random.default_rng(0), np.arange(2400) // 8
    baskets = np.stack(
        [rng.integers(10, size=len(days)), 10 + days // 30 * 6 + rng.integers(6, size=len(days))], axis=1
    )
    blend, _ = blend_of(Catalog.titled([f"item {n}" for n in range(70)]), history(baskets, 3 * 3600))
    assert blend.ranker is not None
    assert min(suggested(blend, [0])[:4]) >= 64


def test_a_top_up_knows_new_products_and_orders_and_keeps_how_they_are_combined(blend):
    catalog, earlier = Catalog.titled([*TITLES, "Flask"]), replace(blend, signals=replace(blend.signals, habit=3))
    baskets, content = history([*ORDERS.products, *[[0, len(TITLES)]] * 60]), Content.of(catalog)
    today = top_up(earlier, catalog, baskets, content, alike_in(catalog, baskets), learn_vectors(content, baskets))
    assert suggested(today, [len(TITLES)])[0] == 0
    assert (today.ranker, today.signals.habit) == (earlier.ranker, 3)


def test_three_products_and_two_orders_are_enough():
    blend, quality = blend_of(Catalog.titled(["Pen", "", "Ink"]), history([[0, 2], [1]]))
    assert suggested(blend, [0]) == [2, 1]
    assert blend.ranker is quality is None


def test_orders_of_one_product_teach_nothing():
    with pytest.raises(MissingInputError):
        blend_of(CATALOG, history([[0], [1]]))


def test_a_small_shop_leans_on_best_sellers_only_where_its_pairs_are_chance():
    rng = np.random.default_rng(0)
    groceries = [[*rng.choice(20, 2, replace=False), *(20 + rng.choice(980, 6, replace=False))] for _ in range(50)]
    grocer, _ = blend_of(Catalog.titled([f"item {n}" for n in range(1000)]), history(groceries))
    assert np.mean(np.array(suggested(grocer, groceries[0][2:4])[:10]) < 20) >= 0.9
    specialist, _ = blend_of(CATALOG, orders(50))
    assert kinds_of(suggested(specialist, at("Oak drill"))[:2]) == {"goggles"}
