"""Runs a claimed build's stages, saving each as it ends, and publishes the build after the last."""

import logging
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import fields
from hashlib import sha256
from pathlib import Path
from typing import Any

import torch
from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

import ml
from ml import archive
from ml.device import on_cpu
from ml.errors import MissingInputError
from ml.snapshot import Snapshot
from tenants import files
from tenants.results import models
from tenants.results.models import Build
from tenants.shops.models import Shop
from workers import builds, gate, leases
from workers.leases import Lease, LeaseLostError
from workers.stage import SNAPSHOT, Run, Stage
from workers.stages.snapshot import EmptyCatalogError

logger = logging.getLogger(__name__)

Status = models.Stage.Status

TURN_SECONDS = 120  # after this long, a build gives way between stages to shops that are waiting


def advance(lease: Lease, stages: Sequence[Stage[Any]], queues: Collection[str]) -> None:
    """Takes the build as far as this worker's queues go, and leaves it queued or ended."""
    with suppress(LeaseLostError):
        try:
            _advance(lease, stages, queues)
        except LeaseLostError:
            raise
        except EmptyCatalogError as error:
            lease.finish(Build.Status.FAILED, str(error))
        except (OSError, OperationalError, InterfaceError) as error:
            logger.warning("a passing fault: %s", error)
            if not isinstance(error, OSError):
                connection.close()  # Postgres may have restarted
            lease.retry(f"{str(error).strip().rstrip('.')}.")
        except Exception as error:
            logger.exception("the build failed")
            lease.finish(Build.Status.FAILED, f"{type(error).__name__}: {error}")


def _advance(lease: Lease, stages: Sequence[Stage[Any]], queues: Collection[str]) -> None:
    live = Build.objects.filter(pk=lease.build.shop.live_build_id or 0).first()
    run = _resume(lease, stages, live)
    # A top-up still holds what it learned from erased events, so nights go on until one has learned from scratch.
    is_current = live and live.fingerprint == lease.build.fingerprint and not run.live_is_topped_up()
    if is_current and lease.build.priority == Build.Priority.NIGHTLY:
        lease.finish(Build.Status.UNCHANGED, "Nothing has changed since the live build.")
        return
    turn_ends = time.monotonic() + TURN_SECONDS
    for stage in stages:
        if run.rows[stage.name].status in models.Stage.FINISHED:
            continue
        if stage.queue not in queues:
            lease.hand_back(queue=stage.queue)
            builds.wake(stage.queue)
            return
        if time.monotonic() > turn_ends and leases.waiting(queues).exists():
            lease.hand_back(queue=stage.queue, priority=Build.Priority.LONG)
            return
        _run_stage(run, stage)
    with lease.held() as build:
        if reasons := gate.objections(build, live):
            lease.finish(Build.Status.HELD, " ".join(reasons))
        else:
            lease.finish(Build.Status.PUBLISHED)
            builds.make_live(build)


def _resume(lease: Lease, stages: Sequence[Stage[Any]], live: Build | None) -> Run:
    shop, method = lease.build.shop, _method(lease.build.shop, lease.build.recipe)
    with lease.held() as build:
        if not build.fingerprint.startswith(method):  # it is new, or began under other code or settings
            build.stages.all().delete()
            models.Stage.objects.bulk_create(
                models.Stage(shop=shop, build=build, position=position, name=stage.name, summary=stage.summary)
                for position, stage in enumerate(stages)
            )
            lease.build.fingerprint = f"{method}/{shop.catalog_version}/{shop.activity_version}"
            lease.build.save(update_fields=["fingerprint"])
        comparable = live.stages.all() if live and live.fingerprint.startswith(method) else ()
        return Run(lease, build.stages.all(), comparable)


def _run_stage(run: Run, stage: Stage[Any]) -> None:
    row = run.current = run.rows[stage.name]
    row.status, row.reason, row.started_at = Status.RUNNING, "", timezone.now()
    with run.lease.held():
        row.save()
    start = time.perf_counter()
    row.inputs = {}
    content = (stage.reusable and _reuse(run)) or _compute(run, stage)
    if content:
        # The token in the name keeps a fenced-off worker from writing over its successor's file.
        row.file = f"{run.lease.build.folder}/{stage.name}-{run.lease.build.token}.safetensors"
        row.digests[stage.name] = _digest(content)
        files.write(row.file, content)
    run.shed()
    row.seconds = time.perf_counter() - start
    with run.lease.held():
        row.save()
    logger.info("%s %s in %.1f s", stage.name, row.status, row.seconds)


def _reuse(run: Run) -> bytes | None:
    """The live build's output of the current stage, if all that went into it is the same now."""
    now, earlier = run.digests(), run.live_rows.get(run.current.name)
    if not earlier or not earlier.file or any(now.get(name, "") != digest for name, digest in earlier.inputs.items()):
        return None
    try:
        content = files.read(earlier.file)
    except files.StorageError:
        return None
    run.keep_figures(earlier)
    run.current.status, run.current.inputs = Status.REUSED, earlier.inputs
    return content


def _compute(run: Run, stage: Stage[Any]) -> bytes | None:
    row = run.current
    try:
        output = _on_any_device(run, stage)
    except MissingInputError as missing:
        row.status, row.reason = Status.SKIPPED, str(missing)
        return None
    row.status = Status.DONE
    run.shed()  # before saving, which takes twice the output's size
    if isinstance(output, Snapshot):
        row.digests = {f"{SNAPSHOT}.{f.name}": _digest(archive.dump(getattr(output, f.name))) for f in fields(output)}
    if output is None:
        return None
    content = archive.dump(output)
    run.hold(stage.name, output, len(content))
    return content


def _on_any_device(run: Run, stage: Stage[Any]) -> Any:
    with suppress(torch.OutOfMemoryError):
        return stage.function(run)
    torch.cuda.empty_cache()
    run.note("The GPU ran out of memory, so this ran on the CPU.")
    with on_cpu():
        return stage.function(run)


def _method(shop: Shop, recipe: str) -> str:
    """Changes with anything but the data that decides a build's results."""
    return _digest(repr([_CODE, recipe, shop.property_weights, settings.BUILD_SETTINGS]).encode())


def _code() -> str:
    folders = (Path(ml.__file__).parent, Path(__file__).parent)
    return _digest(b"".join(path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))))


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:24]


_CODE = _code()  # as it was imported: an idle runner may outlast the files
