"""Who buys each product, as a vector, and how well the catalog alone would have guessed it.

A product's lookalikes are few. A regression on all titles also learns what single words and prices say of its buyers.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse

from ml.arrays import Floats, Ints
from ml.baskets.cases import SMALL_CART
from ml.baskets.ease import MOST_PRODUCTS, best_sellers, weighted
from ml.baskets.popularity import shortness
from ml.snapshot import History

DIMENSIONS = 256
ROUNDS = 4  # of subspace iteration
RIDGE = 0.2
AGREEMENT = 3  # how steeply the weights of a cart's products follow their cosines with each other
GUESSED_AT_ONCE = 20_000
UNIT = 127  # the vectors are at most 1 long, and are kept in one byte a value


@dataclass(frozen=True)
class Tastes:
    slots: Ints  # each product's row of `observed`. Those without one share the first, which is 0.
    observed: Ints
    guessed: Ints  # a row a product, without its own orders, so that the ranker meets every product as if new

    @classmethod
    def of(cls, clues: sparse.csr_array, history: History, bought: sparse.csr_array) -> Self:
        head = best_sellers(bought, MOST_PRODUCTS, 1)
        observed = _factors(weighted(bought, shortness(history))[:, head])
        slots = np.zeros(bought.shape[1], np.int32)
        slots[head] = 1 + np.arange(len(head))
        return cls(slots, _packed(np.pad(observed, [(1, 0), (0, 0)])), _guess(clues, head, observed))

    def in_cart(self, cart: Ints) -> Floats:
        slots = self.slots[cart]
        return np.where(slots[:, None] > 0, self.observed[slots], self.guessed[cart]) / np.float32(UNIT)

    def compare(self, held: Floats, products: Ints) -> list[Floats]:
        """How near each product's guessed taste is to the whole cart's, and to those of its nearest products."""
        guessed = self.guessed[products].astype(np.float32)
        lengths = np.sqrt(np.vecdot(guessed, guessed)) + 1e-9
        cosines = held @ guessed.T / lengths
        whole, near = cosines.sum(axis=0) / (np.linalg.norm(held.sum(axis=0)) + 1e-9), cosines.clip(0.01, 1)
        cubes = near * near * near
        nearest = (cubes * cubes * cubes * near).sum(axis=0)
        return [whole * lengths / UNIT, whole, np.log(cubes.mean(axis=0) + 0.003), np.log(nearest + 0.01)]


def agreement(held: Floats) -> Floats:
    """Weights for a cart's products, with a mean of 1. Those that go with the rest say more of it than a stray one."""
    cosines = np.vecdot(held, held.sum(axis=0) - held)
    weights = np.exp(AGREEMENT * cosines * min(1, SMALL_CART / len(held)))
    return weights * (len(held) / weights.sum())


def _factors(bought: sparse.csr_array) -> Floats:
    """Unit vectors from the leading eigenvectors of the products' cosines with each other."""
    squares = bought.power(2).sum(axis=0)[:, None]
    scales = (squares + 2) ** -0.5
    vectors = np.random.default_rng(0).standard_normal((bought.shape[1], DIMENSIONS), np.float32)
    for _ in range(ROUNDS):
        basis = np.linalg.qr(vectors).Q
        vectors = scales * (bought.T @ (bought @ (scales * basis))) - squares * scales**2 * basis
    strengths, directions = np.linalg.eigh(basis.T @ vectors)
    vectors = (basis - basis.sum(axis=0) / max(len(basis), 1)) @ directions * np.sqrt(strengths.clip(min=0))
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def _guess(clues: sparse.csr_array, head: Ints, observed: Floats) -> Ints:
    """Ridge regression from the clues of the `head`. Each of those is then left out, by the closed formula."""
    clues = clues[:, np.unique(clues[head].indices)]
    known = clues[head]
    gram = (known @ known.T).toarray(order="F")
    np.fill_diagonal(gram, gram.diagonal() + RIDGE)
    inverse = linalg.inv(gram, overwrite_a=True, check_finite=False, assume_a="pos")
    duals = inverse @ observed
    weights, starts = known.T @ duals, range(0, clues.shape[0], GUESSED_AT_ONCE)
    guessed = np.concatenate([_packed(clues[start : start + GUESSED_AT_ONCE] @ weights) for start in starts])
    guessed[head] = _packed(observed - duals / inverse.diagonal()[:, None])
    return guessed


def _packed(vectors: Floats) -> Ints:
    return np.rint(vectors.clip(-1, 1) * UNIT).astype(np.int8)
