"""The ranker's inputs: what the signals say of each product on a cart's list."""

import numpy as np

from ml.arrays import Floats, Ints
from ml.baskets.evidence import SHARED, Evidence
from ml.baskets.links import best, spread, sum_rows
from ml.baskets.lookalikes import Lenders
from ml.baskets.nearest_baskets import LARGE_CART
from ml.baskets.origins import TEMPERS
from ml.baskets.signals import TRAITS
from ml.baskets.tastes import agreement
from ml.baskets.together import DOUBT

FLOOR = 0.003  # differences between smaller chances are noise
EXPLAINING = 200  # of the nearest baskets' products
SOLD = 1  # the column that is 1 for a product with orders
STANDING = slice(-TRAITS, None)  # the columns that are the same for a product in every cart


def describe(evidence: Evidence, products: Ints, as_new: bool = False) -> Floats:
    """A row for each product. The first column is the logarithm of its `unranked` score.

    `as_new` hides the products' own history, so that the ranker can learn from any of them how to treat new ones.
    """
    signals = evidence.signals
    lenders, sold = signals.alike.lenders(signals.orders, products), (signals.orders[products] > 0) & (not as_new)
    places, borrowed = evidence.touched.places(products), evidence.borrowed(lenders)
    own = np.where(sold, evidence.own(products), evidence.root * signals.affinity * evidence.alike[places])
    base = np.log(own + SHARED * borrowed + FLOOR)
    tastes = signals.tastes.in_cart(evidence.cart)
    history = (
        [base - base.max(initial=-10)],
        _orders(evidence, products),
        _agreed(evidence, places, agreement(tastes)),
        _small_cart(evidence, places),
        _large_cart(evidence, products, as_new),
    )
    parts = [
        np.array([base, sold]),
        np.concatenate(history) * sold,
        _content(evidence, products, tastes),
        _lookalikes(evidence, products, lenders, borrowed),
        np.repeat(_cart(evidence)[:, None], len(products), axis=1),
        signals.traits[products].T,
    ]
    return np.concatenate(parts, dtype=np.float32).T


def _orders(evidence: Evidence, products: Ints) -> Floats:
    """What the products' own orders say."""
    signals, votes, places = evidence.signals, evidence.votes, evidence.touched.places(products)
    sums = evidence.together, evidence.adjacent, votes.broad, votes.closest, votes.recent, votes.within, votes.around
    chances = [evidence.rough(products), *(values[places] for values in sums)]
    chances += [evidence.touched.peaks(*links)[places] for links in (evidence.partners, evidence.neighbours)]
    chances.append(evidence.lately[places] / len(evidence.cart))
    chances.append(evidence.beside[places] / (signals.orders[products] + DOUBT))
    linear = [values[places] for values in (evidence.linear, evidence.linear_lately, votes.fitted)]
    return np.concatenate([_scaled(chances), _signed(linear), _bastext(evidence, products), signals.record[products].T])


def _agreed(evidence: Evidence, places: Ints, weights: Floats) -> Floats:
    """Recent partners and neighbouring lines again, with these weights for the cart's products."""
    signals, cart = evidence.signals, evidence.cart
    kinds = (signals.together_lately, evidence.partners_lately), (signals.adjacent, evidence.neighbours)
    weighted = ((linked, values * spread(table, cart, weights / len(cart))) for table, (linked, values) in kinds)
    return _scaled([evidence.touched.totals(*links)[places] for links in weighted])


def _bastext(evidence: Evidence, products: Ints) -> list[Floats]:
    """Its next-product score, and its similarity to the cart."""
    signals, cart = evidence.signals, evidence.cart
    embeddings = signals.embeddings[products].astype(np.float32)
    context = signals.contexts[cart].mean(axis=0, dtype=np.float32)
    own = signals.embeddings[cart].mean(axis=0, dtype=np.float32)
    lengths = np.sqrt(np.vecdot(embeddings, embeddings) * (own @ own)) + 1e-9
    return [embeddings @ context - np.logaddexp.reduce(signals.yardsticks @ context), embeddings @ own / lengths]


def _small_cart(evidence: Evidence, places: Ints) -> Floats:
    """What the baskets that it may be a sample of would add."""
    if len(evidence.cart) >= LARGE_CART:
        return np.zeros((len(TEMPERS), len(places)), np.float32)
    signals = evidence.signals
    chances = signals.origins.chances(evidence.cart, evidence.near, signals.adjacent, evidence.touched)
    return _scaled([*10 * chances[:, places]])


def _large_cart(evidence: Evidence, products: Ints, as_new: bool) -> Floats:
    """Its season, and what its nearest baskets held that the linear model would not have expected of them."""
    if as_new or len(evidence.cart) < LARGE_CART:
        return np.zeros((3, len(products)), np.float32)
    signals, fitted, places = evidence.signals, evidence.votes.fitted, evidence.touched.places(products)
    held = best(np.abs(fitted[1:]), EXPLAINING)
    unexpected = fitted[places] - sum_rows(signals.linear, evidence.touched.products[held], fitted[1:][held])[products]
    season = signals.seasons.lift(evidence.cart, products)
    return np.vstack([season, _signed([unexpected, unexpected + evidence.linear[places]])])


def _content(evidence: Evidence, products: Ints, tastes: Floats) -> Floats:
    """How like the cart the products are in words, price and buyers."""
    signals, places = evidence.signals, evidence.touched.places(products)
    paid, asked = np.sort(signals.prices[evidence.cart]), signals.prices[products]
    same_price = (paid.searchsorted(asked + 0.001) - paid.searchsorted(asked - 0.001)) / np.float32(len(paid))
    chances = [evidence.alike[places], evidence.touched.peaks(*evidence.similar)[places], same_price]
    gaps = asked - paid.mean()
    compared = signals.wording.compare(evidence.cart, products), signals.tastes.compare(tastes, products)
    return np.vstack([_scaled(chances), gaps, np.abs(gaps), *compared])


def _lookalikes(evidence: Evidence, products: Ints, lenders: Lenders, borrowed: Floats) -> Floats:
    """Whether the products' lookalikes are in the cart, or are expected in it: the closest, and all of them."""
    votes, others = evidence.votes, evidence.touched.places(lenders.products)
    held, likeness = evidence.in_cart.take(others), evidence.signals.alike.likeness[products]
    linear = [values.take(others) for values in (evidence.linear, evidence.linear_lately, votes.fitted)]
    expected = (linear[0] + linear[2]).clip(0, 1)
    squares, sold = likeness * likeness, np.sign(lenders.shares)
    cubes, closest = squares * likeness, np.square(np.square(squares / (squares[:, :1] + 0.01)))
    chances = [borrowed, *(np.vecdot(held, weights) for weights in (squares, cubes * cubes, closest))]
    sums = evidence.together, evidence.adjacent, votes.closest, votes.recent, evidence.alike
    chances += map(Lenders(others, lenders.shares).borrow, sums)
    chances += [np.vecdot(held, cubes) / (cubes.sum(axis=1) + 0.01), np.vecdot(held * (1 - expected), cubes)]
    missing = expected * (1 - held)
    for weights in (closest * sold, likeness * sold):
        total = weights.sum(axis=1) + 0.01
        chances += [np.vecdot(held, weights) / total, np.vecdot(missing, weights) / total]
    signed = [np.vecdot(values, lenders.shares) for values in (*linear, held - expected)]
    return np.concatenate([_scaled(chances), _signed(signed)])


def _cart(evidence: Evidence) -> Floats:
    """Its size, how well past baskets match it, and whether it is of best sellers and of this season."""
    always, company, _, this_week, *_ = evidence.signals.record[evidence.cart].mean(axis=0)
    size, votes = np.log(len(evidence.cart)), evidence.votes
    return np.array([size, votes.likeness, votes.freshness, always, this_week - always, company], np.float32)


def _scaled(chances: list[Floats]) -> Floats:
    return np.log(np.array(chances, np.float32) / FLOOR + 1)


def _signed(weights: list[Floats]) -> Floats:
    return np.arcsinh(np.array(weights, np.float32) * 50)
