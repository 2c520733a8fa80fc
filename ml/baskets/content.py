"""What the catalog says of each product, in the forms that the cart's signals read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Ints, Lists
from ml.baskets.links import compact
from ml.snapshot import Catalog
from ml.text import fold, number_words, rarity, unit_rows, words

PRICE_STEP, WIDE_PRICE_STEP = 1.25, 2
PIECE = 4  # characters


@dataclass(frozen=True)
class Content:
    """Each product as tokens: its title's words, its category, its brand and its price band."""

    vocabulary: list[str]
    tokens: Lists
    pieces: Lists  # the same without the price, cut into runs of characters: they see word order and spelling variants
    prices: Floats  # logarithms relative to the shop's median, so that the currency does not matter; 0 if unknown

    @classmethod
    def of(cls, catalog: Catalog) -> Self:
        priced = catalog.prices > 0
        prices = np.zeros(len(catalog), np.float32)
        if priced.any():
            prices[priced] = np.log(catalog.prices[priced] / np.median(catalog.prices[priced]))
        bands = [f"price:{band:.0f}" for band in np.floor(prices / np.log(PRICE_STEP)).tolist()]
        titles = list(map(words, catalog.titles))
        labels = [
            [f"label:{fold(label)}" for label in both if label]
            for both in zip(catalog.categories, catalog.brands, strict=True)
        ]
        tokens = ([*title, *own, band] for title, own, band in zip(titles, labels, bands, strict=True))
        # A label counts for about as much as a word.
        pieces = (_pieces(title) + own * PIECE**2 for title, own in zip(titles, labels, strict=True))
        return cls(*number_words(tokens), number_words(pieces)[1], prices)

    @cached_property
    def clues(self) -> sparse.csr_array:
        """For a linear model: the pieces, pairs of tokens, and each token at its exact price and in two wide bands."""
        tokens, owners = self.tokens, self.tokens.owners
        before = np.where(np.diff(owners, prepend=-1) == 0, np.roll(tokens.items, 1), -1)
        bands = self.prices[owners] / np.log(WIDE_PRICE_STEP)
        shares = [
            (0.3, tfidf(self.pieces, 0.5)),
            (0.25, _crossed(tokens, before)),
            (0.2, _crossed(tokens, np.round(self.prices[owners] * 1000))),
            *((0.125, _crossed(tokens, np.floor(bands + shift))) for shift in (0, 0.5)),
        ]
        return compact(sparse.hstack([part * share**0.5 for share, part in shares], format="csr"))


def _pieces(title: list[str]) -> list[str]:
    text = f" {' '.join(title)} "
    return [text[start : start + PIECE] for start in range(len(text) - PIECE + 1)]


def tfidf(texts: Lists, power: float) -> sparse.csr_array:
    counts = texts.matrix(texts.items.max(initial=0) + 1)
    return compact(unit_rows(counts, rarity(counts) ** power))


def _crossed(tokens: Lists, kinds: Ints | Floats) -> sparse.csr_array:
    """Each token as another one for every kind that it comes with."""
    pairs = kinds.astype(np.int64) * (int(tokens.items.max(initial=0)) + 1) + tokens.items
    return tfidf(Lists(tokens.offsets, np.unique(pairs, return_inverse=True)[1].astype(np.int32)), 1)
