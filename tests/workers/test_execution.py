"""The machinery of a build, on stages that are made up for it."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

import numpy as np
import pytest
import torch

from ml import device
from ml.arrays import Lists
from ml.errors import MissingInputError
from tenants import files
from tenants.catalog.models import Product
from tenants.results.models import Build
from tenants.shops.models import Shop
from tests.workers.conftest import BOTH
from workers import builds, execution, leases
from workers.stage import CPU, GPU, stage
from workers.stages.changes import changes
from workers.stages.snapshot import snapshot

calls = Counter()


@dataclass(frozen=True)
class Words:
    words: list[str]


@stage(queue=CPU)
def titles(run) -> Words:
    calls["titles"] += 1
    return Words(run.catalog.titles)


@stage(queue=GPU)
def shouted(run) -> Words:
    calls["shouted"] += 1
    run.count(first_word=run.need(titles).words[0].upper())
    return Words([])


@stage(queue=CPU)
def lacking(run) -> Words:
    raise MissingInputError("The shop has no views.")


@stage(queue=CPU)
def dependent(run) -> Words:
    return run.need(lacking)


@stage(queue=CPU, reusable=False)
def stored(run) -> None:
    Build.objects.filter(pk=run.lease.build.pk).update(has_results=True)


STAGES = [snapshot, titles, shouted, stored]


@pytest.fixture(autouse=True)
def kettle(shop):
    calls.clear()
    return Product.objects.create(shop=shop, key="1", title="Kettle")


def advance(stages=STAGES, queues=BOTH):
    Build.objects.update(lease_until=None)
    lease = leases.claim(queues)
    execution.advance(lease, stages, queues)
    return Build.objects.get(pk=lease.build.pk)


def build(shop, stages=STAGES, **options):
    builds.request_build(shop, **options)
    return advance(stages)


def statuses(build):
    return dict(build.stages.values_list("name", "status"))


def failing(error, times=99):
    @stage(queue=CPU)
    def fragile(run) -> None:
        calls["fragile"] += 1
        if calls["fragile"] <= times:
            raise error

    return [snapshot, titles, fragile, stored]


def test_a_finished_build_becomes_live(shop):
    done = build(shop)
    assert (done.status, Shop.objects.get().live_build_id) == (Build.Status.PUBLISHED, done.pk)


def test_a_bulky_output_leaves_memory_after_each_stage_and_is_read_again(shop, monkeypatch):
    @stage(queue=CPU)
    def held(run) -> None:
        run.count(outputs=" ".join(run.outputs))

    monkeypatch.setattr("workers.stage.BULKY", 0)
    done = build(shop, [snapshot, titles, shouted, held, stored])
    assert done.stages.get(name="shouted").counts == {"first word": "KETTLE"}
    assert done.stages.get(name="held").counts == {"outputs": "snapshot"}


def test_a_stage_without_input_is_skipped_and_so_are_those_that_need_it(shop):
    done = build(shop, [snapshot, lacking, dependent, stored])
    assert done.status == Build.Status.PUBLISHED
    assert list(done.stages.filter(status="skipped").values_list("reason", flat=True)) == ["The shop has no views."] * 2


def test_a_build_passes_between_workers_of_the_two_queues(shop):
    builds.request_build(shop)
    assert advance(queues=["cpu"]).queue == "gpu"
    assert advance(queues=["gpu"]).stages.get(name="shouted").counts == {"first word": "KETTLE"}
    assert advance(queues=["cpu"]).status == Build.Status.PUBLISHED
    assert calls == {"titles": 1, "shouted": 1}


def test_a_passing_fault_resumes_after_the_last_finished_stage(shop):
    stages = failing(OSError("Storage failed"), times=1)
    assert build(shop, stages).status == Build.Status.QUEUED
    assert advance(stages).status == Build.Status.PUBLISHED
    assert calls == {"titles": 1, "fragile": 2}


def test_a_failed_build_says_why_and_leaves_the_live_one(shop):
    live = build(shop)
    failed = build(shop, failing(ValueError("no good")))
    assert (failed.status, failed.reason) == (Build.Status.FAILED, "ValueError: no good")
    assert statuses(failed)["fragile"] == "failed"
    assert Shop.objects.get().live_build_id == live.pk


def test_a_shop_without_products_is_told_so(shop, kettle):
    kettle.delete()
    assert "Import its catalog" in build(shop).reason


def test_a_stage_that_exhausts_the_gpu_runs_again_on_the_cpu(shop, monkeypatch):
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda check_available: torch.device("cuda"))

    @stage(queue=GPU)
    def hungry(run) -> None:
        if device.best_device().type == "cuda":
            raise torch.OutOfMemoryError

    done = build(shop, [hungry, stored])
    assert done.status == Build.Status.PUBLISHED
    assert "ran on the CPU" in done.stages.get(name="hungry").reason


def test_only_stages_whose_inputs_changed_run_again(shop):
    build(shop)
    again = build(shop)
    assert statuses(again) == {"snapshot": "done", "titles": "reused", "shouted": "reused", "stored": "done"}
    assert again.stages.get(name="shouted").counts == {"first word": "KETTLE"}
    Product.objects.update(price=5)
    assert statuses(build(shop)) == {"snapshot": "done", "titles": "done", "shouted": "reused", "stored": "done"}
    Product.objects.update(title="Teapot")
    assert build(shop).stages.get(name="shouted").counts == {"first word": "TEAPOT"}


@stage(queue=CPU)
def lengths(run) -> Lists:
    if earlier := run.earlier(lengths):
        run.count(kept=earlier.rows(earlier.output.sizes).tolist())
        return Lists.sized(earlier.rows(earlier.output.sizes), np.zeros(0))
    run.quality("recall", ours=0.5, baseline=0.1, cases=100)
    return Lists.of(range(len(title)) for title in run.catalog.titles)


LEARNING = [snapshot, changes, lengths, stored]


@pytest.fixture
def learned(shop, kettle):
    """The live build of forty products, of which one has gone and one has come since."""
    Product.objects.bulk_create(Product(shop=shop, key=f"mug{n}", title="Mug") for n in range(39))
    live = build(shop, LEARNING)
    kettle.delete()
    Product.objects.create(shop=shop, key="new", title="Teapot")
    return live


def test_after_a_quiet_day_a_stage_gets_its_live_output_in_todays_order_and_keeps_its_figures(shop, learned):
    row = build(shop, LEARNING).stages.get(name="lengths")
    assert (row.counts, row.quality["recall"]["ours"]) == ({"kept": [3] * 39 + [0]}, 0.5)


def test_a_top_up_is_not_reused_when_it_is_time_to_learn_from_scratch(shop, learned, monkeypatch):
    build(shop, LEARNING)
    monkeypatch.setattr("ml.changes.MOST_SECONDS", 0)
    row = build(shop, LEARNING).stages.get(name="lengths")
    assert (row.status, row.counts) == ("done", {})


def test_nights_without_change_are_skipped_only_once_a_top_up_is_replaced(shop, learned, monkeypatch):
    build(shop, LEARNING)
    monkeypatch.setattr("ml.changes.MOST_SECONDS", 0)
    nights = [build(shop, LEARNING, night=date(2026, 1, day)).status for day in (1, 2)]
    assert nights == [Build.Status.PUBLISHED, Build.Status.UNCHANGED]


def test_a_stage_learns_from_scratch_if_its_live_file_is_lost(shop, learned):
    files.delete(learned.stages.get(name="lengths").file)
    assert build(shop, LEARNING).stages.get(name="lengths").counts == {}


def test_a_build_that_resumes_after_a_rollback_learns_from_scratch(shop, learned):
    build(shop, LEARNING)
    stages = [snapshot, changes, titles, shouted, lengths, stored]
    builds.request_build(shop)
    advance(stages, queues=["cpu"])
    builds.make_live(learned)
    assert advance(stages).stages.get(name="lengths").counts == {}


def test_another_recipe_reuses_nothing(shop):
    build(shop)
    assert set(statuses(build(shop, recipe="paper")).values()) == {"done"}


def test_a_night_with_no_change_is_skipped(shop):
    live = build(shop)
    assert build(shop, night=date(2026, 1, 1)).status == Build.Status.UNCHANGED
    assert Shop.objects.get().live_build_id == live.pk
    shop.bump("activity_version")
    assert build(shop, night=date(2026, 1, 2)).status == Build.Status.PUBLISHED


def test_a_long_build_gives_way_to_a_waiting_shop(shop, other_shop, monkeypatch):
    monkeypatch.setattr(execution, "TURN_SECONDS", -1)
    builds.request_build(shop)
    lease = leases.claim(BOTH)
    Build.objects.create(shop=other_shop, recipe="auto", priority=Build.Priority.NIGHTLY)
    execution.advance(lease, STAGES, BOTH)
    assert [leases.claim(BOTH).build.shop for _ in range(2)] == [other_shop, shop]


def test_a_cancelled_build_is_never_published(shop):
    @stage(queue=CPU)
    def interrupted(run) -> None:
        builds.cancel(run.lease.build)

    assert build(shop, [stored, interrupted]).status == Build.Status.CANCELLED
    assert Shop.objects.get().live_build_id is None


def test_a_build_below_its_baseline_is_held_unless_it_is_the_first(shop):
    def scoring(ours):
        @stage(queue=CPU, reusable=False)
        def scored(run) -> None:
            run.quality("recall", ours=ours, baseline=0.3, cases=2000)

        return [scored, stored]

    assert build(shop, scoring(0.1)).status == Build.Status.PUBLISHED
    live = build(shop, scoring(0.4))
    held = build(shop, scoring(0.1))
    assert (held.status, Shop.objects.get().live_build_id) == (Build.Status.HELD, live.pk)
    assert "in 10.0% of tries" in held.reason
