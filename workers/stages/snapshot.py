"""Reads a shop from Postgres, as it is at one moment, into arrays."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl

from ml.arrays import Ints, Lists
from ml.snapshot import Catalog, History, Snapshot
from tenants import sql
from tenants.activity import history
from tenants.catalog.aliases import resolve
from tenants.catalog.attributes import Visibility
from tenants.results.cards import variant_options
from tenants.shops.models import Shop
from workers.stage import CPU, Run, stage

# The + 0 keeps Postgres from walking every shop's products in the order of their ids.
_PRODUCTS = """
    SELECT id, key, title, description, price::float, available, image, picks::json,
        category, brand, attributes::json, variants::json
    FROM catalog_product WHERE shop_id = %(shop)s AND published ORDER BY id + 0
"""


class EmptyCatalogError(Exception):
    pass


@stage(queue=CPU, reusable=False)
def snapshot(run: Run) -> Snapshot:
    """Reads the shop's products, visits, baskets and searches."""
    taken = take_snapshot(run.shop)
    run.count(products=len(taken.catalog), visits=len(taken.visits), baskets=len(taken.baskets))
    run.count(views=len(taken.visits.products.items), searches=sum(taken.queries.values()))
    return taken


def take_snapshot(shop: Shop) -> Snapshot:
    with sql.consistent_reads():
        catalog = _catalog(shop)
        visits = _history(history.visits(shop), catalog.ids)
        baskets = history.baskets(shop).unique(["group", "product_id"], keep="first", maintain_order=True)
        return Snapshot(catalog, visits, _history(baskets, catalog.ids), history.queries(shop))


def _catalog(shop: Shop) -> Catalog:
    rows = list(_products(shop))
    if not rows:
        raise EmptyCatalogError("The shop has no published products. Import its catalog first.")
    ids, keys, titles, descriptions, prices, available, images, picks, categories, brands, attributes, options, skus = (
        map(list, zip(*rows, strict=True))
    )
    position = {product: n for n, product in enumerate(ids)}
    picked = resolve(shop, list({name for names in picks for name in names}))
    return Catalog(
        ids=np.array(ids, np.int64),
        keys=keys,
        titles=titles,
        descriptions=descriptions,
        categories=categories,
        brands=brands,
        prices=np.array(prices, np.float32),
        available=np.array(available, bool),
        attributes=attributes,
        options=options,
        skus=skus,
        images=images,
        picks=Lists.of([position[picked[name]] for name in names if picked.get(name) in position] for names in picks),
    )


def _products(shop: Shop) -> Iterator[sql.Row]:
    """Only what a build needs of each, and one copy of each text that products share."""
    visibility, shared = Visibility.of(shop), cache(str)
    for *plain, category, brand, attributes, variants in sql.stream(shop, _PRODUCTS):
        public = {name: shared(value) for name, value in visibility.public(attributes).items()}
        options = {name: list(map(shared, values)) for name, values in variant_options(variants).items()}
        skus = [variant["sku"] for variant in variants if variant.get("sku")]
        yield *plain, shared(category), shared(brand), public, options, skus


def _history(steps: pl.DataFrame, ids: Ints) -> History:
    """Groups steps that are in the order of time, keeping that order among the groups and within each."""
    positions = pl.DataFrame({"product_id": ids, "position": np.arange(len(ids), dtype=np.int32)})
    groups = (
        steps.join(positions, on="product_id", maintain_order="left")
        .group_by("group", maintain_order=True)
        .agg("position", pl.col("at").first().cast(pl.Int64), size=pl.len().cast(pl.Int64))
    )
    items = groups["position"].explode().drop_nulls().to_numpy(writable=True)
    return History(Lists.sized(groups["size"].to_numpy(), items), groups["at"].to_numpy(writable=True))
