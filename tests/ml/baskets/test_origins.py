import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ml.baskets.nearest_baskets import NearestBaskets
from ml.baskets.origins import Origins
from ml.baskets.popularity import sales
from ml.baskets.together import added_together
from ml.baskets.touched import Touched
from tests.ml.baskets.planted import history

PRODUCTS = 12
PLACED = st.lists(st.integers(0, PRODUCTS - 1), min_size=1, max_size=5, unique=True)


def chances(baskets, cart):
    """A row for each temper, and a column for each product."""
    past, cart, everything = history(baskets), np.array(cart), np.arange(PRODUCTS)
    orders, touched = sales(past, PRODUCTS), Touched(PRODUCTS, everything)
    adjacent, near = added_together(past.products, orders), NearestBaskets.of(past, PRODUCTS).to(cart)
    return Origins.of(orders, adjacent).chances(cart, near, adjacent, touched)[:, touched.places(everything)]


def test_a_basket_counts_for_more_when_its_lines_usually_stand_next_to_the_rest_of_the_cart():
    found = chances([[0, 2, 8], [0, 3, 9], *[[1, 2]] * 9], cart=[0, 1])
    assert (found[:, 8] > 1.5 * found[:, 9]).all()


def test_one_basket_with_the_whole_cart_outweighs_several_with_a_part():
    found = chances([[0, 1, 8], *[[0, 2, 9]] * 3, *[[4, 5]] * 50], cart=[0, 1])
    assert (found[:, 8] > found[:, 9]).all()


@given(baskets=st.lists(PLACED, min_size=1, max_size=8), product=st.integers(0, PRODUCTS - 1))
def test_the_chances_of_a_products_partners_add_up_to_one_and_no_other_has_any(baskets, product):
    partners = {other for basket in baskets if product in basket for other in basket} - {product}
    for found in chances(baskets, [product]):
        found[product] = 0
        assert set(np.flatnonzero(found)) == partners
        assert np.isclose(found.sum(), bool(partners))
