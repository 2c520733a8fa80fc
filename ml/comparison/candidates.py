"""Section 2.1: a quick, generous list of possible substitutes for each product."""

import numpy as np
import torch
from annoy import AnnoyIndex
from scipy import sparse

from ml.arrays import Flags, Floats, Ints, Lists
from ml.comparison.diffusion import strongest
from ml.comparison.features import Features, present, sketch, unit
from ml.comparison.kinship import Kinship
from ml.neighbours import nearest

CANDIDATES = 100
TREES = 50
BY_CONTENT = 56
BY_BEHAVIOUR = 40
BY_NEXT_VIEW = 24
MOST_TWINS = 12
SKETCH = 256


def annoy_candidates(vectors: Floats) -> Lists:
    """The paper's: nearest by cosine, nearest first."""
    index, known = AnnoyIndex(vectors.shape[1], "angular"), present(vectors)
    index.set_seed(0)
    for product in np.flatnonzero(known).tolist():
        index.add_item(product, vectors[product])
    index.build(TREES, n_jobs=torch.get_num_threads())  # left alone, it takes every core
    found = (index.get_nns_by_item(product, CANDIDATES + 1) if known[product] else [] for product in range(len(known)))
    return Lists.of([other for other in near if other != product][:CANDIDATES] for product, near in enumerate(found))


def blended_candidates(features: Features, kinship: Kinship, twin: Ints, asking: Flags | None = None) -> Lists:
    """`auto`'s, in no order: by content, which every product has, and by behaviour."""
    count = len(features)
    asking = np.ones(count, bool) if asking is None else asking
    # Dozens of sizes and colours of one product would fill each other's lists, so a few stand for them all.
    order = np.argsort(twin, kind="stable")
    starts = np.searchsorted(twin[order], twin[order])
    stand_in = np.empty(count, np.int64)
    stand_in[order] = order[starts + (np.arange(count) - starts) % MOST_TWINS]
    content = _content(kinship, count)
    content[stand_in != np.arange(count)] = 0
    found = _nearest(content, BY_CONTENT, np.isin(np.arange(count), stand_in[asking]))[stand_in]
    if (behaviour := features.behaviour) and behaviour.steps is not None:
        found += _nearest(behaviour.vectors, BY_BEHAVIOUR, asking) + strongest(behaviour.steps, BY_NEXT_VIEW)
    found.sort_indices()
    lists = Lists(found.indptr, found.indices.astype(np.int32))
    return lists.where(asking[lists.owners])


def _content(kinship: Kinship, count: int) -> Floats:
    """Text, specifications and photos in one short vector."""
    total: Floats = np.zeros((count, SKETCH), np.float32)
    for seed, signal in enumerate(kinship.signals.values()):
        if signal.rows is not None:
            part = sketch(signal.rows, SKETCH, seed)
            if signal.background:
                part -= signal.support @ part / signal.support.sum()
            part *= signal.weight**0.5 * signal.support[:, None]
            total += part
            del part  # before the next is made: each takes a kilobyte a product
    return unit(total)


def _nearest(vectors: Floats, count: int, asking: Flags) -> sparse.csr_array:
    known = vectors.any(axis=1)
    askers = np.flatnonzero(known & asking)
    order = np.concatenate([askers, np.flatnonzero(known & ~asking)]).astype(np.int32)
    found = order[nearest(vectors[order], count, len(askers))]
    return Lists.sized((known & asking) * found.shape[1], found.ravel()).matrix(len(vectors))
