"""How well each product's words match a query."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, starmap
from math import exp, log1p

import numpy as np

from ml.arrays import Floats, Ints
from ml.search.index import Index
from ml.search.terms import Terms, code, digests
from ml.text import words

MOST_WORDS = 24
RARE = 3  # products; a word in no more may be a typo that the catalog shares
GUESSES = 3
COMPOUNDS = 30
COMPOUNDING = {"da", "de", "et", "fi", "hu", "nl", "no", "sv"}
# What a match is worth beside one of the word as typed.
GUESSED, LONGER, PHRASE, CODE = 0.8, 0.5, 0.25, 100
CATEGORY = 3  # times the score, for the products of the category that the whole query names
# The share of a query's characters that must be in the catalog's words, a guessed word counting half.
# Below it, the query is nonsense.
UNDERSTOOD = 0.4


@dataclass(frozen=True)
class Reading:
    """One thing that a query's word may mean."""

    products: Ints
    weights: Floats
    trust: float
    holders: int  # the products that have it, whether or not they are scored


class _Tally:
    """Scores for the products of some readings alone, so that a query's time goes by its matches."""

    def __init__(self, readings: list[Reading], count: int) -> None:
        held = np.zeros(count, bool)
        for reading in readings:
            held[reading.products] = True
        self.products = np.flatnonzero(held)
        self._places = np.empty(count, np.int32)
        self._places[self.products] = np.arange(len(self.products))
        self.scores, self.matched = np.zeros((2, len(self.products)), np.float32)

    def places(self, reading: Reading) -> Ints:
        return self._places.take(reading.products)


class Matcher:
    """Matches one query. The products of a second index, if there is one, are numbered after those of the first."""

    def __init__(self, indexes: Sequence[Index], specifications: bool = True, among: Ints | None = None) -> None:
        """With `among`, only those products of the first index are scored, and they are numbered in that order."""
        self.indexes, self.specifications, self.among = indexes, specifications, among
        self.language = indexes[0].language
        self.terms = Terms(self.language)
        self.total = sum(len(index.ids) for index in indexes)
        self.count = self.total if among is None else self.total - len(indexes[0].ids) + len(among)

    def search(self, query: str) -> tuple[Ints, Floats]:
        """The products that may match, in order, and their scores; 0 for one that does not."""
        parts = [
            part for part in query.split()[:MOST_WORDS] if len(part) > 3 and not part.isalpha() and not part.isdigit()
        ]
        codes = [self._read(name, 1) for name in {code(text) for text in (query, *parts)} - {code("")}]
        return self.match(words(query), forgiving=True, codes=codes)

    def match(self, asked: list[str], forgiving: bool, codes: Sequence[Reading] = ()) -> tuple[Ints, Floats]:
        asked = asked[:MOST_WORDS]
        meant, readings = list(asked), [[self._read(self.terms.word(word), 1)] for word in asked]
        for place, word in enumerate(asked):
            if forgiving and word.isalpha():
                meant[place], guesses = self._guess(word, readings[place][0].holders, place == len(asked) - 1)
                readings[place] += guesses
        readings = [[reading for reading in own if reading.holders] for own in readings]
        phrases = list(self._phrases(asked, meant, readings))
        trusts = [max((reading.trust for reading in own), default=0) for own in readings]
        # Any string of letters and digits falls apart into scraps that a large catalog has, but not into its phrases.
        scraps = len(asked) > 2 and all(len(word) < 3 for word in asked) and not phrases
        if scraps or np.dot(np.power(trusts, 3), list(map(len, asked))) <= UNDERSTOOD * sum(map(len, asked)):
            readings, phrases = [], []
        category = self._read(self.terms.category(meant), 1)
        tally = _Tally([*chain(*readings), *phrases, category, *codes], self.count)
        for phrase in phrases:
            tally.scores[tally.places(phrase)] += np.float32(PHRASE * self._rarity(phrase)) * phrase.weights
        for own in filter(None, readings):
            self._add_word(tally, own)
        tally.scores[tally.places(category)] *= CATEGORY
        tally.scores *= np.sqrt(tally.matched / max(len(asked), 1))
        for named in codes:
            tally.scores[tally.places(named)] += CODE
        return tally.products, tally.scores

    def _guess(self, word: str, products: int, last: bool) -> tuple[str, list[Reading]]:
        """The likeliest spelling of a word that this many products have, and what else it may mean."""
        lexicons, rare = [index.lexicon for index in self.indexes], products <= RARE
        longer = [other for lexicon in lexicons if rare or last for other in lexicon.completions(word, GUESSES + 1)]
        if self.language in COMPOUNDING or not products:
            ending = [other for lexicon in lexicons for other in lexicon.compounds(word, COMPOUNDS)]
            longer += [other for other in ending if self._is_compound(other.removesuffix(word))]
        trusts = dict.fromkeys(longer, LONGER if products else GUESSED)
        odds = (self._corrections(word) or self._corrections(self.terms.word(word))) if rare else []
        corrected = {other: GUESSED * exp(0.3 * (own - odds[0][0])) for own, other in odds[:GUESSES]}
        readings = {other: self._read(self.terms.word(other), trust) for other, trust in (trusts | corrected).items()}
        # A word that the catalog has is only doubted in favour of a far commoner one.
        kept = [own for other, own in readings.items() if other in trusts or own.holders > 10 * products]
        return odds[0][1] if odds and not products else word, kept

    def _corrections(self, word: str) -> list[tuple[float, str]]:
        return sorted((found for index in self.indexes for found in index.lexicon.corrections(word)), reverse=True)

    def _is_compound(self, start: str) -> bool:
        """In a language of few compounds, the start must be a word too: a sweatshirt is no kind of tshirt."""
        return self.language in COMPOUNDING or self._read(self.terms.word(start), 1).holders > 0

    def _phrases(self, asked: list[str], meant: list[str], readings: list[list[Reading]]) -> Iterator[Reading]:
        """Each two words in a row that the catalog has. If it writes them as one, that joins the readings of both."""
        for place, pair in enumerate(pairwise(meant)):
            typed = "".join(asked[place : place + 2])
            phrase = self._read(self.terms.word(typed), 1) if typed.isalpha() else None
            if phrase is None or not phrase.holders:
                phrase = self._read(self.terms.pair(*pair), 1)
            if phrase.holders:
                for own in readings[place : place + 2] if typed.isalpha() else ():
                    own.append(phrase)
                yield phrase

    def _add_word(self, tally: _Tally, readings: list[Reading]) -> None:
        """Each product gets its best reading. A rare reading is worth no more than the likeliest one."""
        ceiling = self._rarity(max(readings, key=lambda reading: (reading.trust, reading.holders)))
        found = np.zeros_like(tally.scores)
        for reading in readings:
            worth = np.float32(reading.trust * min(ceiling, self._rarity(reading)))
            np.maximum.at(found, tally.places(reading), worth * reading.weights)
        tally.scores += found
        tally.matched += found > 0

    def _rarity(self, reading: Reading) -> float:
        return log1p((self.total - reading.holders + 0.5) / (reading.holders + 0.5))

    def _read(self, term: str, trust: float) -> Reading:
        (digest,) = digests([term])
        products, weights = self.indexes[0].find(digest, self.specifications)
        holders = len(products)
        if self.among is not None and holders:
            places = products.searchsorted(self.among).clip(max=holders - 1)
            products = np.flatnonzero(products[places] == self.among)
            weights = weights[places[products]]
        for added in self.indexes[1:]:
            more, more_weights = added.find(digest)
            holders += len(more)
            products = np.concatenate([products, more + (self.count - len(added.ids))])
            weights = np.concatenate([weights, more_weights])
        return Reading(products, weights, trust, holders)


def likeliest(index: Index, asked: list[str], most: int) -> Ints:
    """Up to `most` products: those that have the rarest of these words, or of each two in a row."""
    terms, asked = Terms(index.language), asked[:MOST_WORDS]
    wanted = {*map(terms.word, asked), *starmap(terms.pair, pairwise(asked))}
    postings = sorted((index.find(digest)[0] for digest in np.unique(digests(wanted))), key=len)
    return np.unique(np.concatenate([np.empty(0, np.int32), *(products[:most] for products in postings)])[:most])
