"""The live builds' models, as the web process holds them: the most recently used, up to a size."""

import logging
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache, TTLCache
from django.conf import settings

from ml import archive
from tenants import files
from tenants.results.models import Stage
from tenants.shops.models import Shop

T = TypeVar("T")

logger = logging.getLogger(__name__)

RETRY_SECONDS = 10
WAIT_SECONDS = 2
# Of the cache. A larger model stays in its file, and counts as this much. Each keeps a file open, so not all can.
LARGEST_SHARE = 1 / 8

_lock = Lock()
# By shop and stage, so that a new build's model replaces the old one: its build, the model, and its size.
_models: LRUCache[tuple[int, str], tuple[int, Any, int]] = LRUCache(
    settings.MODEL_CACHE_MEGABYTES << 20, getsizeof=lambda entry: entry[2]
)
_failing: TTLCache[tuple[int, str], bool] = TTLCache(10_000, RETRY_SECONDS)
_loading = [Lock() for _ in range(64)]


def load_model(shop: Shop, stage: str, kind: type[T]) -> T | None:
    """That stage's output in the live build. None if there is none, or while its file cannot be read."""
    if shop.live_build_id is None:
        return None
    loading = _loading[hash((shop.pk, stage)) % len(_loading)]  # one thread reads the file, and the others wait for it
    if not loading.acquire(timeout=WAIT_SECONDS):
        return None
    try:
        return _cached(shop, shop.live_build_id, stage, kind)
    finally:
        loading.release()


def _cached(shop: Shop, build: int, stage: str, kind: type[T]) -> T | None:
    key = shop.pk, stage
    with _lock:
        if (entry := _models.get(key)) and entry[0] == build:
            return entry[1]
        if key in _failing:
            return None
    try:
        model, size = _read(shop, stage, kind)
    # It also stands for a file of an earlier release that does not fit, until the next build replaces it.
    except files.StorageError as error:
        logger.warning("answering without %s: %r", stage, error)
        with _lock:
            _failing[key] = True
        return None
    with _lock:
        _models[key] = build, model, size
    return model


def _read(shop: Shop, stage: str, kind: type[T]) -> tuple[T | None, int]:
    row = Stage.objects.filter(shop=shop, build=shop.live_build_id, name=stage).exclude(file="").first()
    if row is None:
        return None, 1024
    with files.opened(row.file) as file:
        size, most = 2 * file.size, int(_models.maxsize * LARGEST_SHARE)  # a model keeps indexes beside its arrays
        if size > most:
            return archive.mapped(kind, file.fileno()), most
        return archive.load(kind, file.read()), size
