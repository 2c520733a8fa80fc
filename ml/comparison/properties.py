"""Section 2.3.1: a shortlist's properties, ranked by query frequency, description frequency and entropy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ml.arrays import Flags, Floats, Ints, Lists
from ml.comparison.inventory import Inventory


@dataclass(frozen=True)
class Grid:
    """Many shortlists side by side. A row is one property of one shortlist, and a column one of its products."""

    properties: Lists  # of each shortlist, one a row
    entries: Ints  # into the inventory
    values: Ints  # 0 where a product lacks the property
    coverage: Floats  # by row: the share of the products that have it
    entropy: Floats  # by row, in nats
    distinct: Flags  # marks each value once in its row

    @classmethod
    def of(cls, inventory: Inventory, members: Ints) -> Self:
        """`members` has a row for each shortlist: the viewed product, its substitutes, then -1."""
        sizes = (members >= 0).sum(axis=1)
        # The viewed product's own properties get a row, and so does any that half of the list has.
        votes = np.where(np.arange(members.shape[1]) == 0, 1, 2 / sizes[:, None])[members >= 0]
        lists = Lists.sized(sizes, members[members >= 0])
        held = inventory.entries[lists.items].sign()
        voters = sparse.csr_array((votes, np.arange(len(votes)), lists.offsets), shape=(len(lists), len(votes)))
        tally = (voters @ held).sorted_indices()
        properties = Lists(tally.indptr, tally.indices).where(tally.data > 0.999)
        products = members[properties.owners]
        entries = np.zeros(products.shape, np.int32)
        if (real := products >= 0).any():
            entries[real] = inventory.entries[products[real], np.repeat(properties.items, sizes[properties.owners])]
        values = inventory.values[entries]
        return cls(properties, entries, values, (values > 0).sum(axis=1) / sizes[properties.owners], *_variety(values))


def property_scores(grid: Grid, inventory: Inventory, weights: Sequence[float], calibrated: bool) -> Floats:
    """By row. Each of the three parts runs from 0 to 1 within a shortlist."""
    searched = (inventory.value_searches[grid.entries] * grid.distinct).sum(axis=1)
    searched += inventory.name_searches[grid.properties.items]
    described = inventory.described[grid.entries].sum(axis=1)
    if calibrated:  # a title names what matters most
        described += inventory.titled[grid.entries].sum(axis=1)
    scores: Floats = np.zeros(len(searched))
    for weight, part in zip(weights, (searched, described, grid.entropy), strict=True):
        most = np.full(len(grid.properties), 1e-9)
        np.maximum.at(most, grid.properties.owners, part)
        scores += weight * part / most[grid.properties.owners]
    return scores * _usefulness(grid, inventory) if calibrated else scores


def ranked_names(grid: Grid, scores: Floats, inventory: Inventory) -> list[list[str]]:
    ranked = Lists(grid.properties.offsets, grid.properties.items[np.lexsort((-scores, grid.properties.owners))])
    return [[inventory.properties[number] for number in own.tolist()] for own in ranked]


def _usefulness(grid: Grid, inventory: Inventory) -> Floats:
    """A row compares little if few products fill it or all agree. The brand is mentioned everywhere, titles too."""
    is_brand = np.array([key == "brand" for key in inventory.properties], bool)[grid.properties.items]
    return grid.coverage * np.where(grid.entropy > 0, 1, 0.1) * np.where(is_brand, 0.3, 1)


def _variety(values: Ints) -> tuple[Floats, Flags]:
    order = values.argsort(axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    starts = np.diff(ordered, axis=1, prepend=-1) != 0
    counts = np.diff(np.flatnonzero(starts), append=starts.size)
    given = ordered[starts] > 0
    rows = np.nonzero(starts)[0][given]
    shares = counts[given] / (values > 0).sum(axis=1)[rows]
    distinct = np.zeros_like(starts)
    np.put_along_axis(distinct, order, starts, axis=1)
    return np.bincount(rows, -shares * np.log(shares), len(values)).astype(np.float64), distinct
