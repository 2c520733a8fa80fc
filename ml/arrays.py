"""The array shapes that every stage shares."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Lists:
    """Many lists of products in two arrays: list `n` is `items[offsets[n]:offsets[n + 1]]`."""

    offsets: Ints
    items: Ints

    @classmethod
    def of(cls, lists: Iterable[Sequence[int] | Ints]) -> Self:
        sizes = []

        def measured(items: Sequence[int] | Ints) -> Sequence[int] | Ints:
            sizes.append(len(items))
            return items

        items = np.fromiter(chain.from_iterable(map(measured, lists)), np.int32)  # one list in memory at a time
        return cls.sized(np.array(sizes, np.int64), items)

    @classmethod
    def sized(cls, sizes: Ints, items: Ints) -> Self:
        return cls(np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)]), items)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Ints:
        return self.items[self.offsets[index] : self.offsets[index + 1]]

    def __iter__(self) -> Iterator[Ints]:
        return (self.items[start:end] for start, end in pairwise(self.offsets.tolist()))

    @property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Ints:
        """For each item, the list that it is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def take(self, indices: Ints) -> Self:
        """The lists at `indices`, in that order."""
        sizes = self.offsets[1:][indices] - self.offsets[:-1][indices]
        shifts = np.repeat(self.offsets[indices] - (np.cumsum(sizes) - sizes), sizes)
        return self.sized(sizes, self.items[np.arange(len(shifts)) + shifts])

    def where(self, kept: Flags) -> Self:
        """The same lists with only the items that `kept` marks."""
        return self.sized(np.bincount(self.owners[kept], minlength=len(self)), self.items[kept])

    def matrix(self, products: int) -> sparse.csr_array:
        """A list-by-product matrix that counts how often each list holds each product."""
        ones = np.ones(len(self.items), np.float32)
        counts = sparse.csr_array((ones, self.items, self.offsets), shape=(len(self), products), copy=True)
        counts.sum_duplicates()
        return counts
