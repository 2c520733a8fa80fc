"""The stages that learn from orders."""

from dataclasses import dataclass, replace

import numpy as np
from django.conf import settings

from ml.arrays import Ints
from ml.baskets.also_bought import AlsoBought, also_buy, complements
from ml.baskets.blending import fit_blend, learn_vectors, top_up
from ml.baskets.cart import CartModel
from ml.baskets.content import Content
from ml.baskets.lookalikes import Lookalikes
from ml.baskets.popularity import most_popular, sales
from ml.baskets.training import train_bastext
from ml.baskets.vectors import BasketVectors
from ml.errors import MissingInputError
from workers.stage import CPU, GPU, Run, stage

VALIDATION_SHARE = 0.05


@dataclass(frozen=True)
class Described:
    content: Content
    alike: Lookalikes


@dataclass(frozen=True)
class Popular:
    products: Ints


@stage(queue=CPU)
def lookalikes(run: Run) -> Described:
    """Finds the products that each can borrow from while it has few orders of its own."""
    if not run.recipe.baskets.blend:
        raise MissingInputError("The paper recipe does not use it.")
    if not (run.baskets.products.sizes > 1).any() and not len(run.catalog.picks.items):
        raise MissingInputError("No order holds two products.")
    content = Content.of(run.catalog)
    return Described(content, Lookalikes.of(content, sales(run.baskets, len(run.catalog))))


@stage(queue=GPU)
def bastext(run: Run) -> BasketVectors:
    """Learns from products' words what is bought with what."""
    if run.recipe.baskets.blend:
        return learn_vectors(run.need(lookalikes).content, run.baskets)
    baskets = run.baskets.products
    order = np.random.default_rng(0).permutation(len(baskets))
    validation, training = map(baskets.take, np.split(order, [int(len(order) * VALIDATION_SHARE)]))
    chosen = replace(run.recipe.baskets.bastext, word_vectors=settings.BUILD_SETTINGS["word_vectors"])
    vectors, losses = train_bastext(run.catalog.titles, training, validation, chosen)
    run.curve("validation loss", losses)
    return vectors


@stage(queue=CPU)
def cart_model(run: Run) -> CartModel:
    """Learns which product a cart needs next."""
    learned = run.need(bastext)
    if not run.recipe.baskets.blend:
        return CartModel(run.catalog.ids, paper=learned)
    described = run.need(lookalikes)
    shop = run.catalog, run.baskets, described.content, described.alike, learned
    if (earlier := run.earlier(cart_model)) and earlier.output.blend:
        return CartModel(run.catalog.ids, top_up(earlier.output.blend, *shop))
    blend, quality = fit_blend(*shop)
    run.count(ranking="learned from this shop's orders" if blend.ranker else "the standard blend")
    if quality:
        run.quality("next product in the top 20", ours=quality.ours, baseline=quality.popularity, cases=quality.cases)
    return CartModel(run.catalog.ids, blend)


@stage(queue=CPU)
def also_bought(run: Run) -> AlsoBought:
    """Finds each product's complements."""
    if run.recipe.baskets.blend:
        lists = complements(run.catalog, run.baskets, run.need(lookalikes).alike)
    else:
        lists = also_buy(run.need(bastext))
    run.count(share_of_products_in_some_top_ten=round(lists.coverage(), 3))
    return lists


@stage(queue=CPU)
def popular(run: Run) -> Popular:
    """Ranks products by their recent orders and views."""
    products = most_popular(run.baskets, run.visits, len(run.catalog))
    if not len(products):
        raise MissingInputError("The shop has no orders or views yet.")
    return Popular(products)
