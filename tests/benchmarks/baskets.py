"""Cart quality without the platform: what each signal adds, small shops, and BASTEXT's training time.

    python -m tests.benchmarks.baskets CATALOG.csv ORDERS.csv signals|small|training

The files are plain ones, gzipped or not: `id,title,price` and `order_id,product_id,timestamp`.
"""

import argparse
import csv
import gzip
import time
from dataclasses import replace
from datetime import UTC, datetime
from unittest.mock import patch

import numpy as np
from scipy import sparse

from ml.arrays import Lists
from ml.baskets import baselines
from ml.baskets.blending import fit_blend, learn_vectors
from ml.baskets.cases import ranks, recall, small_carts
from ml.baskets.content import Content
from ml.baskets.experiments import blend_scorer
from ml.baskets.lookalikes import Lookalikes
from ml.baskets.popularity import sales
from ml.baskets.protocols import Protocol, cold_start, warm_start
from ml.baskets.settings import VARIANTS
from ml.baskets.signals import Signals
from ml.baskets.softmax import SoftmaxBastext
from ml.baskets.training import train_bastext
from ml.device import best_device
from ml.snapshot import Catalog, History

CASES = 10_000
TABLES = {
    "linear models": ("linear", "linear_lately"),
    "co-purchases": ("together", "together_lately"),
    "order of lines": ("adjacent",),
}


def rows(path):
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def read_shop(catalog_path, orders_path):
    products, orders = list(rows(catalog_path)), {}
    places = {row["id"]: place for place, row in enumerate(products)}
    for row in rows(orders_path):
        orders.setdefault(row["order_id"], (row["timestamp"], {}))[1][places[row["product_id"]]] = None
    times, baskets = zip(*sorted(orders.values(), key=lambda order: order[0]), strict=True)
    seconds = [datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp() for text in times]
    catalog = Catalog.titled([row["title"] for row in products], prices=np.float32([row["price"] for row in products]))
    return catalog, History(Lists.of(map(list, baskets)), np.int64(seconds))


def future(baskets, products, most_cases, seed, cut=None):
    """Small carts from the newest tenth of the orders, or from those after `cut`."""
    past, coming = np.split(np.arange(len(baskets)), [cut or len(baskets) * 9 // 10])
    cases = small_carts(baskets.take(coming).products, most_cases, np.random.default_rng(seed))
    return Protocol(baskets.take(past), Lists.of([]), cases, np.ones(products, bool))


def learn(catalog, protocol):
    baskets, content = protocol.training, Content.of(catalog)
    alike = Lookalikes.of(content, sales(baskets, len(catalog)))
    return replace(catalog, available=protocol.offered), baskets, content, alike, learn_vectors(content, baskets)


def variations(catalog, protocol):
    """`auto`; BASTEXT's part in it; and the standard blend, whole and without each of its signals."""
    *shop, learned = learn(catalog, protocol)
    blend, _ = fit_blend(*shop, learned)
    yield "auto", blend_scorer(blend)
    blank = replace(learned, embeddings=learned.embeddings * 0)
    with patch.object(SoftmaxBastext, "learn", return_value=blank):
        yield "auto without BASTEXT", blend_scorer(fit_blend(*shop, blank)[0])
    yield "BASTEXT alone", learned.next_product
    _, baskets, content, alike = shop
    whole, nearest = blend.signals, blend.signals.nearest
    lacking = {name: replace(whole, **{key: getattr(whole, key) * 0 for key in keys}) for name, keys in TABLES.items()}
    lacking |= {
        "nearest baskets": replace(whole, nearest=replace(nearest, holding=sparse.csr_array(nearest.holding.shape))),
        "recency": Signals.fit(content, alike, replace(baskets, times=baskets.times * 0), blank),
        "content": Signals.fit(content, replace(alike, likeness=alike.likeness * 0), baskets, blank),
    }
    for name, each in {"nothing": whole, **lacking}.items():
        yield f"standard blend without {name}", blend_scorer(replace(blend, signals=each, ranker=None))


def signals(catalog, baskets):
    for split in (warm_start, future, cold_start):
        protocol = split(baskets, len(catalog), CASES // 4, seed=0)
        for name, score in variations(catalog, protocol):
            print(
                f"{split.__name__}, {name}: {recall(ranks(score, protocol.cases, protocol.offered), 20):.3f}",
                flush=True,
            )


def one_small_shop(catalog, baskets, orders, start):
    """Learns from that many orders in a row, and is tested on the next 500."""
    protocol = future(baskets.take(np.arange(start, start + orders + 500)), len(catalog), 1500, seed=0, cut=orders)
    known = protocol.training.products
    bought, sold = known.matrix(len(catalog)), baselines.pop(known, len(catalog))([])
    scorers = [
        lambda cart: sold,
        lambda cart: bought[:, cart].sum(axis=1) @ bought + sold / 1e6,
        baselines.item_knn(known, len(catalog)),
        blend_scorer(fit_blend(*learn(catalog, protocol))[0]),
    ]
    return [recall(ranks(score, protocol.cases, protocol.offered), 20) for score in scorers]


def small(catalog, baskets):
    print("recall@20 at four starting dates: popularity, co-purchase counts, ItemKNN, auto; auto's least lead")
    for orders in (50, 200, 1000):
        starts = np.linspace(0, len(baskets) - orders - 500, 4, dtype=int)
        recalls = np.array([one_small_shop(catalog, baskets, orders, start) for start in starts])
        print(
            orders,
            "orders:",
            recalls.mean(axis=0).round(3),
            f"{(recalls[:, 3] - recalls[:, :3].max(axis=1)).min():+.3f}",
        )


def training(catalog, baskets):
    protocol = warm_start(baskets, len(catalog), CASES, seed=0)
    known = protocol.training.products
    train_bastext(catalog.titles, protocol.validation, protocol.validation, replace(VARIANTS["Avg"], epochs=1))
    start = time.perf_counter()
    vectors, losses = train_bastext(catalog.titles, known, protocol.validation, VARIANTS["Avg"])
    ours, start = time.perf_counter() - start, time.perf_counter()
    baselines.prod2vec(known, len(catalog))
    peer = time.perf_counter() - start
    reached = recall(ranks(vectors.next_product, protocol.cases, protocol.offered), 20)
    print(f"BASTEXT-Avg on {best_device()}: {len(losses)} epochs to recall@20 {reached:.3f} in {ours:.1f} s")
    print(f"prod2vec, {baselines.EPOCHS} epochs: {peer:.1f} s, {peer / ours:.2f} times as long")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (signals, small, training)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalog")
    parser.add_argument("orders")
    parser.add_argument("part", choices=parts)
    options = parser.parse_args()
    parts[options.part](*read_shop(options.catalog, options.orders))
