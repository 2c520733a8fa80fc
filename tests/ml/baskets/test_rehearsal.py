from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from ml.baskets import rehearsal
from ml.baskets.rehearsal import rehearsals
from ml.snapshot import Catalog
from tests.ml.baskets.planted import blend_of, history, orders

RNG = np.random.default_rng(0)
BASKETS = history([RNG.choice(50, RNG.integers(1, 20), replace=False) for _ in range(2000)])
DATES, LAUNCHES = rehearsals(BASKETS, 50)


def test_a_rehearsal_does_not_know_the_orders_that_it_is_asked_about():
    for planned in DATES + LAUNCHES:
        assert not {order for order, _, _ in planned.carts} & set(planned.known)
        assert all({*cart, *rest} == set(BASKETS.products[order]) for order, cart, rest in planned.carts)


def test_a_date_knows_all_of_its_past_and_is_asked_about_the_time_until_the_next():
    ends = [*(len(date.known) for date in DATES), len(BASKETS)]
    for date, (start, end) in zip(DATES, pairwise(ends), strict=True):
        assert date.known.tolist() == list(range(start))
        assert all(start <= order < end for order, _, _ in date.carts)


def test_a_date_does_not_offer_the_products_that_first_sold_after_its_time():
    dates, _ = rehearsals(history([*[[0, 1]] * 1150, *[[0, 2]] * 50]), 4)
    assert [date.unreleased.tolist() for date in dates] == [[2], [2], [2], []]


def test_no_order_gives_a_date_more_than_five_small_carts_and_none_is_passed_over():
    (*_, date), _ = rehearsals(history([range(30)] * 600), 30)
    asked = Counter(order for order, cart, _ in date.carts if len(cart) <= 4)
    assert asked == dict.fromkeys(range(500, 600), 5)


def test_a_launch_has_never_sold_its_new_products_and_finds_them_in_carts():
    for launch in LAUNCHES:
        assert set(range(50)) - set(launch.history(BASKETS).products.items) == set(launch.unreleased)
        assert any(set(cart) & set(launch.unreleased) for _, cart, _ in launch.carts)


@pytest.mark.parametrize(("count", "expected"), [(599, [0, 0]), (600, [2, 1]), (1199, [4, 1]), (5000, [5, 3])])
def test_a_smaller_shop_has_fewer_rehearsals(count, expected):
    assert list(map(len, rehearsals(orders(count), 48))) == expected


def test_dates_go_further_back_while_they_know_many_lines():
    dates, _ = rehearsals(history([range(40)] * 6000), 40)
    assert [len(date.known) for date in dates] == list(range(1500, 6000, 500))


def test_a_date_knows_some_pairs_however_many_orders_of_one_product_came_first():
    dates, _ = rehearsals(history([*[[0]] * 60_000, *[[0, 1]] * 600]), 2)
    assert len(dates[0].known) == 60_100


def test_a_long_history_has_fewer_rehearsals(monkeypatch):
    monkeypatch.setattr(rehearsal, "LINES_IN_ALL", 1000)
    assert list(map(len, rehearsals(BASKETS, 50))) == [2, 1]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_shop_still_builds_when_a_launch_takes_out_all_that_it_sells():
    _, (launch,) = rehearsals(history([[0, 1]] * 600), 40)
    one, other = launch.unreleased[:2]
    baskets = history([[one, other]] * 600)
    assert not len(rehearsals(baskets, 40)[1][0].history(baskets).products.items)
    blend, _ = blend_of(Catalog.titled([f"item {n}" for n in range(40)]), baskets)
    assert next(blend.suggest(np.array([one])))[0][0] == other
