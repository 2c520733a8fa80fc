"""Fits each method of the paper's tables under one protocol, and scores it."""

from dataclasses import dataclass, replace

import numpy as np

from ml.arrays import Floats, Ints
from ml.baskets import baselines
from ml.baskets.blending import fit_blend, learn_vectors
from ml.baskets.cart import Blend
from ml.baskets.cases import Scorer, mrr, ranks, recall
from ml.baskets.content import Content
from ml.baskets.lookalikes import Lookalikes
from ml.baskets.popularity import sales
from ml.baskets.protocols import Protocol
from ml.baskets.settings import VARIANTS, BastextSettings
from ml.baskets.training import train_bastext
from ml.snapshot import Catalog

_COUNTING = {"POP": baselines.pop, "ItemKNN": baselines.item_knn, "EASE": baselines.plain_ease}


@dataclass(frozen=True)
class Result:
    figures: dict[str, float]
    vectors: Floats | None  # for the category probe


def run_method(name: str, catalog: Catalog, protocol: Protocol, word_vectors: str) -> Result:
    baskets, count = protocol.training.products, len(catalog)
    if name in VARIANTS:
        return run_bastext(replace(VARIANTS[name], word_vectors=word_vectors * name.endswith("+")), catalog, protocol)
    if name in _COUNTING:
        return _scored(_COUNTING[name](baskets, count), protocol)
    if name == "auto":
        return _scored(_auto(replace(catalog, available=protocol.offered), protocol), protocol)
    vectors = baselines.prod2vec(baskets, count) if name == "prod2vec" else baselines.doc2vec(catalog.titles)
    return _scored(baselines.cosine(vectors), protocol, vectors)


def run_bastext(settings: BastextSettings, catalog: Catalog, protocol: Protocol) -> Result:
    vectors, _ = train_bastext(catalog.titles, protocol.training.products, protocol.validation, settings)
    return _scored(vectors.next_product, protocol, vectors.embeddings)


def _auto(catalog: Catalog, protocol: Protocol) -> Scorer:
    content, baskets = Content.of(catalog), protocol.training
    alike = Lookalikes.of(content, sales(baskets, len(catalog)))
    blend, _ = fit_blend(catalog, baskets, content, alike, learn_vectors(content, baskets))
    return blend_scorer(blend)


def blend_scorer(blend: Blend) -> Scorer:
    def score(cart: Ints) -> Floats:
        (products, _), scores = next(blend.suggest(cart)), np.zeros(len(blend.available), np.float32)
        scores[products] = np.arange(len(products), 0, -1)
        return scores

    return score


def _scored(score: Scorer, protocol: Protocol, vectors: Floats | None = None) -> Result:
    places = ranks(score, protocol.cases, protocol.offered)
    return Result(
        {"Recall@10": recall(places, 10), "Recall@20": recall(places, 20), "MRR@20": mrr(places, 20)}, vectors
    )
