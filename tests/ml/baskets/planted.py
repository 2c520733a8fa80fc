"""A shop whose right answers are known: each kind is bought with its neighbour, 0 with 1, 2 with 3 and so on."""

import numpy as np

from ml.arrays import Lists
from ml.baskets.blending import fit_blend, learn_vectors
from ml.baskets.content import Content
from ml.baskets.lookalikes import Lookalikes
from ml.baskets.popularity import sales
from ml.snapshot import Catalog, History

KINDS = ["kettle", "teapot", "tent", "lantern", "drill", "goggles"]
BRANDS = ["Oak", "Ash", "Yew", "Elm", "Fir", "Bay", "Box", "Fig"]
TITLES = [f"{brand} {kind}" for kind in KINDS for brand in BRANDS]
CATALOG = Catalog.titled(TITLES)


def history(baskets, seconds_apart=600):
    return History(Lists.of(baskets), np.arange(len(baskets)) * seconds_apart)


def orders(count=600, brands=8):
    """Only the first `brands` of each kind are ever sold."""
    rng = np.random.default_rng(0)
    kinds = rng.integers(len(KINDS), size=count)
    return history(np.stack([kinds, kinds ^ 1], axis=1) * len(BRANDS) + rng.integers(brands, size=(count, 2)))


def at(*titles):
    return np.array([TITLES.index(title) for title in titles])


def kinds_of(products):
    return {KINDS[product // len(BRANDS)] for product in products}


def alike_in(catalog, baskets):
    return Lookalikes.of(Content.of(catalog), sales(baskets, len(catalog)))


def blend_of(catalog, baskets):
    content = Content.of(catalog)
    return fit_blend(catalog, baskets, content, alike_in(catalog, baskets), learn_vectors(content, baskets))
