"""A shop's search: matching words find the products, and what orders taught helps to rank them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ml.arrays import Floats, Ints
from ml.baskets.links import best, pages
from ml.baskets.vectors import BasketVectors
from ml.search.index import Index
from ml.search.matching import Matcher, likeliest
from ml.text import words

FIRST_PAGE = 100
# Each is a share of the best match's score, small enough that a product never passes one with a further rare word.
POPULARITY, AGREEMENT = 0.08, 0.08
LOOKALIKES = 30
# In a larger catalog, an added product is only compared with so many that share its rarest words.
ALL_COMPARED_UP_TO, COMPARED = 50_000, 2000
# A lookalike has at least these shares of the best one's score, and of the product's score against itself.
CLOSE, RESEMBLING = 0.6, 0.06
SHARPNESS = 10  # how much the very best matches dominate their mean vector


@dataclass(frozen=True)
class SearchModel:
    index: Index
    popularity: Floats  # from 0 to 1
    directions: Floats | None  # BASTEXT's unit vectors
    paper: BasketVectors | None = None

    @classmethod
    def of(cls, index: Index, sales: Floats, vectors: BasketVectors | None, alone: bool = False) -> Self:
        """With `alone`, the vectors answer by themselves, as in the paper."""
        popularity = np.log1p(sales) / np.log1p(sales.max(initial=1))
        if alone:
            return cls(index, popularity, None, vectors)
        return cls(index, popularity, vectors.directions.astype(np.float16) if vectors else None)

    def search(self, query: str, added: Index | None = None, withheld: Iterable[str] = ()) -> Iterator[Ints]:
        """Pages of product ids, best first. `added` indexes the products that came after the build.

        If an attribute in the index has since been `withheld`, no specification matches, lest the results tell it.
        """
        indexes = [self.index, added] if added else [self.index]
        products, scores = Matcher(indexes, specifications=self._attributes.isdisjoint(withheld)).search(query)
        if self.paper:
            unbuilt = products >= len(self.index.ids)
            products = np.concatenate([np.arange(len(self.index.ids)), products[unbuilt]])
            scores = np.concatenate([self.paper.search(query), scores[unbuilt] / (scores.max(initial=0) or 1)])
        for page in pages(scores, FIRST_PAGE):
            places = products[page] if self.paper else self._rerank(products[page], scores[page] / scores[page[0]])
            ids, later = self.index.ids.take(places, mode="clip"), places - len(self.index.ids)
            yield np.where(later < 0, ids, added.ids.take(later, mode="clip")) if added else ids

    def like(self, product: int, title: str, category: str, added: Index) -> list[int]:
        """The ids of the products that an added one resembles, best first."""
        asked = words(f"{title} {category}")
        among = likeliest(self.index, asked, COMPARED) if len(self.index.ids) > ALL_COMPARED_UP_TO else None
        built = self.index.ids if among is None else self.index.ids[among]
        products, scores = Matcher([self.index, added], among=among).match(asked, forgiving=False)
        ids = np.concatenate([built, added.ids])[products]
        own, found = scores[ids == product].sum(), []
        scores[ids == product] = 0
        # Built and added products are cut apart, so that a range of new twins still finds its stand-ins.
        for part in np.split(np.arange(len(ids)), products.searchsorted([len(built)])):
            top = part[best(scores[part], LOOKALIKES)]
            found += top[scores[top] > max(CLOSE * scores[top].max(initial=0), RESEMBLING * own)].tolist()
        return ids[sorted(found, key=lambda place: -scores[place])].tolist()

    @cached_property
    def _attributes(self) -> frozenset[str]:
        return frozenset(self.index.attributes)

    def _rerank(self, page: Ints, scores: Floats) -> Ints:
        """Favours what sells, and what is bought in the same company as the best matches: a kettle, not its filter."""
        built = page < len(self.popularity)
        bonus = POPULARITY * self.popularity[page[built]]
        if self.directions is not None and built.any():
            directions, weights = self.directions[page[built]].astype(np.float32), np.exp(SHARPNESS * scores[built])
            bonus += AGREEMENT * directions @ (weights @ directions / weights.sum())
        scores[built] += bonus
        scores[~built] += bonus.max(initial=0)
        return page[np.argsort(-scores, kind="stable")]
