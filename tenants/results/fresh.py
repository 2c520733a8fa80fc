"""Products that were published after the live build. Until the next one, each borrows from its lookalikes."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain
from threading import Lock, Thread
from time import monotonic

import numpy as np
from cachetools import LRUCache
from django.db import connection
from django_scopes import scope

from ml.reasons import Reason
from ml.search.index import LONGEST_FIELD, Index
from ml.search.model import SearchModel
from ml.snapshot import Catalog
from tenants import sql
from tenants.results import stored
from tenants.results.eligibility import Candidate
from tenants.results.model_files import load_model
from tenants.results.models import Build
from tenants.shops.models import Shop

MOST_PRODUCTS = 2000  # a shop; the newest
REMEMBERED = 50_000  # products, over all shops
STAND_INS = 5
SPACING = 3  # new products take at most one place in this many, so that a large import cannot crowd out proven ones
# After a change to the catalog, a look that took a second is not repeated for this many: stock changes all day.
REST, LONGEST_REST = 50, 40
MOST_WAITED_FOR = 50_000  # products. A look reads them all, so in a larger shop no read waits for it.

# Postgres takes a new build to have one row, which makes a join quadratic. EXCEPT is linear whatever it believes.
_UNBUILT = """
    SELECT product.* FROM (
        SELECT id FROM catalog_product WHERE shop_id = %(shop)s AND published
        EXCEPT SELECT product_id FROM results_productresult WHERE shop_id = %(shop)s AND build_id = %(build)s
        ORDER BY id DESC LIMIT %(limit)s
    ) unbuilt, LATERAL (
        SELECT id, key, title, brand, category, left(description, %(longest)s),
            jsonb_path_query_array(variants, '$[*].sku ? (@ > "")')::json
        FROM catalog_product WHERE id = unbuilt.id OFFSET 0
    ) product
    ORDER BY unbuilt.id DESC
"""
_SECOND_HAND = {
    Reason.BOUGHT_TOGETHER: Reason.BOUGHT_WITH_SIMILAR,
    Reason.BOUGHT_TOGETHER_BEFORE: Reason.BOUGHT_WITH_SIMILAR,
    Reason.RELATED_BY_THE_SHOP: Reason.FROM_THE_RANGE,
}


@dataclass(frozen=True)
class Additions:
    rows: list[sql.Row] = field(default_factory=list)
    index: Index | None = None
    lookalikes: dict[int, list[int]] = field(default_factory=dict)  # of each new product, best first
    stand_ins: dict[int, list[int]] = field(default_factory=dict)  # the first of those that the build knows
    followers: dict[int, list[int]] = field(default_factory=dict)  # the new products that each stands in for

    def woven(self, batches: stored.Batches, reason: Reason, beside: int = 0) -> stored.Batches:
        """The same candidates, with each new product soon after one of its stand-ins."""
        return self._weave(batches, reason, list(self.followers.get(beside, ()))) if self.followers else batches

    def _weave(self, batches: stored.Batches, reason: Reason, waiting: list[int]) -> stored.Batches:
        placed: set[int] = set()
        since = SPACING
        for batch in batches:
            woven: list[Candidate] = []
            for candidate in batch:
                woven.append(candidate)
                since += 1
                waiting += self.followers.get(candidate[0], ())
                while waiting and since >= SPACING - 1:
                    if (product := waiting.pop(0)) not in placed:
                        placed.add(product)
                        woven.append((product, reason))
                        since = 0
            yield woven
        yield [(product, reason) for product in waiting]


@dataclass
class _Look:
    build: int | None
    catalog_version: int
    rests_until: float
    additions: Additions


_lock = Lock()
_looks: LRUCache[int, _Look] = LRUCache(REMEMBERED, getsizeof=lambda look: 1 + len(look.additions.rows))


def similar(shop: Shop, product: int) -> stored.Batches:
    found = additions(shop)
    if product in found.lookalikes:
        return iter([[(other, Reason.SIMILAR) for other in found.lookalikes[product]]])
    return found.woven(stored.similar(shop, product), Reason.SIMILAR, beside=product)


def also_bought(shop: Shop, product: int) -> stored.Batches:
    found = additions(shop)
    if product not in found.stand_ins:
        return found.woven(stored.also_bought(shop, product), Reason.NEW)
    lists = (stored.also_bought(shop, built) for built in found.stand_ins[product])
    return found.woven(second_hand(chain.from_iterable(lists)), Reason.NEW)


def second_hand(batches: stored.Batches) -> stored.Batches:
    """A stand-in's candidates, with reasons that are true of the new product."""
    return ([(product, _SECOND_HAND.get(reason, reason)) for product, reason in batch] for batch in batches)


def additions(shop: Shop) -> Additions:
    start = monotonic()
    with _lock:
        last = _looks.get(shop.pk)
        if last is None or last.build != shop.live_build_id:
            last = _Look(shop.live_build_id, -1, start, Additions())
        if last.catalog_version == shop.catalog_version or start < last.rests_until:
            return last.additions
        last.rests_until = start + LONGEST_REST  # other threads keep the old answer while this one looks
    if not Build.objects.filter(shop=shop, pk=last.build or 0, products__gt=MOST_WAITED_FOR).exists():
        return _look(shop, last)
    with _lock:
        _looks[shop.pk] = last
    Thread(target=_look_aside, args=(shop, last), daemon=True).start()
    return last.additions


def _look_aside(shop: Shop, last: _Look) -> None:
    with scope(shop=shop), closing(connection):
        _look(shop, last)


def _look(shop: Shop, last: _Look) -> Additions:
    start = monotonic()
    rows = sql.read(shop, _UNBUILT, build=shop.live_build_id, longest=LONGEST_FIELD, limit=MOST_PRODUCTS)
    found = last.additions if rows == last.additions.rows else _place(shop, rows, last.additions)
    # If the index could not be read, the rows are not placed, and the next look tries again.
    version = shop.catalog_version if found.rows == rows else -1
    with _lock:
        _looks[shop.pk] = _Look(last.build, version, start + min(REST * (monotonic() - start), LONGEST_REST), found)
    return found


def _place(shop: Shop, rows: list[sql.Row], before: Additions) -> Additions:
    if not rows or not (model := load_model(shop, "search_index", SearchModel)):
        return Additions()
    ids, keys, titles, brands, categories, descriptions, skus = map(list, zip(*rows, strict=True))
    fields = {"keys": keys, "brands": brands, "categories": categories, "descriptions": descriptions, "skus": skus}
    catalog = Catalog.titled(titles, ids=np.array(ids), **fields)
    index = Index.of(catalog, model.index.language, model.index.usual_length)
    placed = {row[:5]: before.lookalikes[row[0]] for row in before.rows}
    lookalikes = {
        product: placed.get((product, key, title, brand, category)) or model.like(product, title, category, index)
        for product, key, title, brand, category, *_ in rows
    }
    stand_ins, followers = {}, defaultdict(list)
    for product, others in lookalikes.items():
        stand_ins[product] = [other for other in others if other not in lookalikes][:STAND_INS]
        for built in stand_ins[product]:
            followers[built].append(product)
    return Additions(rows, index, lookalikes, stand_ins, dict(followers))
