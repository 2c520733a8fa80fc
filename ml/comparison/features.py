"""What the steps know of each product. Every vector has length 1, or is zero where a product lacks it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Ints

Rows: TypeAlias = Floats | sparse.csr_array
PAIRS_AT_ONCE = 8192


@dataclass(frozen=True)
class Behaviour:
    vectors: Floats
    support: Floats  # from 0 for a product that nobody viewed, towards 1
    steps: sparse.csr_array | None = None  # where shoppers go next from each product; `auto` only


@dataclass(frozen=True)
class Terms:
    """TF-IDF rows."""

    title: sparse.csr_array
    description: sparse.csr_array
    category: sparse.csr_array
    property_names: sparse.csr_array
    property_values: sparse.csr_array


@dataclass(frozen=True)
class TextVectors:
    name: Floats
    description: Floats
    categories: Floats
    terms: Terms | None = None  # `auto` only


@dataclass(frozen=True)
class Features:
    text: TextVectors
    behaviour: Behaviour | None
    photos: Floats | None

    def __len__(self) -> int:
        return len(self.text.name)

    def named(self, names: tuple[str, ...]) -> dict[str, Floats]:
        """The Siamese network's inputs, without those that the whole shop lacks."""
        inputs = {"name": self.text.name, "description": self.text.description, "categories": self.text.categories}
        if self.behaviour:
            inputs["prod2vec"] = self.behaviour.vectors
        return {name: inputs[name] for name in names if name in inputs and inputs[name].any()}


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return (vectors / np.maximum(lengths, 1e-12)[:, None]).astype(np.float32, copy=False)


def present(rows: Rows) -> Floats:
    """1 for each product that has a row, else 0."""
    return np.array(rows.any(axis=1) if isinstance(rows, np.ndarray) else np.diff(rows.indptr) > 0, np.float32)


def in_parts(score: Callable[[Ints, Ints], Floats], first: Ints, second: Ints, size: int = PAIRS_AT_ONCE) -> Floats:
    """A score for each pair. A large shop has tens of millions, so what it takes is only held for a few."""
    found = np.empty(len(first), np.float32)
    for start in range(0, len(first), size):
        part = slice(start, start + size)
        found[part] = score(first[part], second[part])
    return found


def cosines(rows: Rows, first: Ints, second: Ints) -> Floats:
    if isinstance(rows, np.ndarray):
        return in_parts(lambda ones, others: np.einsum("ij,ij->i", rows[ones], rows[others]), first, second)
    return in_parts(lambda ones, others: rows[ones].multiply(rows[others]).sum(axis=1), first, second)


def sketch(rows: Rows, width: int, seed: int = 0) -> Floats:
    """A random projection to `width` columns, which roughly keeps dot products."""
    rng, columns, copies = np.random.default_rng(seed), rows.shape[1], 4
    signs = rng.choice(np.array([-1, 1], np.float32) / copies**0.5, columns * copies)
    targets = rng.integers(width, size=len(signs), dtype=np.int32)
    projection = sparse.csr_array((signs, targets, np.arange(columns + 1) * copies), shape=(columns, width))
    return rows @ projection.toarray() if isinstance(rows, np.ndarray) else (rows @ projection).toarray()
