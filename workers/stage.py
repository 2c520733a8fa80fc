"""What a stage is, and what it may ask of the build that runs it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, get_type_hints

from numpy.typing import NDArray
from safetensors import SafetensorError

from ml import archive
from ml.arrays import Ints
from ml.changes import Changes
from ml.errors import MissingInputError
from ml.recipes import RECIPES
from ml.snapshot import Catalog, History, Snapshot
from tenants import files
from tenants.results import models
from workers.leases import Lease

T = TypeVar("T")

CPU, GPU = models.Queue.CPU, models.Queue.GPU
SNAPSHOT, CHANGES = "snapshot", "changes"
BULKY = 50_000_000  # bytes; a larger output is read again by each stage that needs it
_LIVE = "live."  # marks an input that is from the live build


@dataclass(frozen=True)
class Stage(Generic[T]):
    function: Callable[["Run"], T]
    queue: str
    reusable: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").partition("\n")[0]

    @property
    def output(self) -> type[T]:
        return get_type_hints(self.function)["return"]


def stage(queue: str, reusable: bool = True) -> Callable[[Callable[["Run"], T]], Stage[T]]:
    """A stage that reads anything but its `Run`, such as the network, is not `reusable` by a later build."""
    return lambda function: Stage(function, queue, reusable)


@dataclass(frozen=True)
class Earlier(Generic[T]):
    """What a stage gave in the live build."""

    output: T
    places: Ints  # each of today's products' position in it; -1 for one that is new or rewritten

    def rows(self, array: NDArray[Any]) -> NDArray[Any]:
        """One of its arrays with a row a product, in today's order and with zeros for the new ones."""
        rows = array[self.places]
        rows[self.places < 0] = 0
        return rows


class Run:
    """One build in one process. It notes what each stage reads, so that a later build can tell what is unchanged."""

    def __init__(self, lease: Lease, rows: Iterable[models.Stage], live_rows: Iterable[models.Stage]) -> None:
        """`live_rows` are the live build's, if it had the same code and settings."""
        self.lease, self.shop, self.recipe = lease, lease.build.shop, RECIPES[lease.build.recipe]
        self.rows = {row.name: row for row in rows}
        self.live_rows = {row.name: row for row in live_rows}
        self.outputs: dict[str, Any] = {}
        self._bulky: set[str] = set()
        self.current = models.Stage()

    def find(self, stage: Stage[T]) -> T | None:
        """An earlier stage's output, or None if it was skipped."""
        return self._read(stage.name, stage.output, stage.name)

    def need(self, stage: Stage[T]) -> T:
        """An earlier stage's output. If it was skipped, so is this one."""
        if (output := self.find(stage)) is None:
            raise MissingInputError(self.rows[stage.name].reason)
        return output

    def earlier(self, stage: Stage[T]) -> Earlier[T] | None:
        """A stage's output in the live build, while so little has changed that it may be topped up.

        A stage that takes its own keeps that build's figures until it sets others.
        """
        changes = self._output(CHANGES, Changes)
        if not changes or changes.places is None or not self._follows_live():
            return None
        if (output := self.live_output(stage)) is None:
            return None
        if stage.name == self.current.name:
            self.keep_figures(self.live_rows[stage.name])
        return Earlier(output, changes.places)

    def live_output(self, stage: Stage[T]) -> T | None:
        """None if the live build has none, or its file is lost. No later build reuses a stage that asks for this."""
        if (row := self.live_rows.get(stage.name)) and row.file:
            self.current.inputs[_LIVE + stage.name] = row.digests[stage.name]
            with suppress(files.StorageError, SafetensorError):
                return archive.load(stage.output, files.read(row.file))
        return None

    @property
    def catalog(self) -> Catalog:
        return self._part("catalog")

    @property
    def visits(self) -> History:
        return self._part("visits")

    @property
    def baskets(self) -> History:
        return self._part("baskets")

    @property
    def queries(self) -> dict[str, int]:
        return self._part("queries")

    def count(self, **figures: float | str) -> None:
        """Figures for the operator, such as `pairs_mined=120`."""
        self.current.counts |= {name.replace("_", " "): _plain(figure) for name, figure in figures.items()}

    def note(self, text: str) -> None:
        """Tells the operator what a stage that did run had to do without."""
        self.current.reason = text

    def curve(self, name: str, values: Iterable[float]) -> None:
        self.current.curves[name] = [_plain(value) for value in values]

    def quality(self, measure: str, *, ours: float, baseline: float, cases: int) -> None:
        """A share of held-out cases, from before any refit on all data. The quality gate reads it."""
        self.current.quality[measure] = {"ours": _plain(ours), "baseline": _plain(baseline), "cases": int(cases)}

    def live_is_topped_up(self) -> bool:
        rows = (row for row in self.live_rows.values() if row.name != CHANGES)
        return any(name.startswith(_LIVE) for row in rows for name in row.inputs)

    def keep_figures(self, row: models.Stage) -> None:
        for field in ("reason", "counts", "curves", "quality"):
            setattr(self.current, field, getattr(row, field))

    def hold(self, name: str, output: Any, size: int) -> None:
        self.outputs[name] = output
        if size > BULKY and name != SNAPSHOT:  # nearly every stage reads the snapshot
            self._bulky.add(name)

    def shed(self) -> None:
        """Frees the bulky outputs, or memory would add up over the stages."""
        while self._bulky:
            del self.outputs[self._bulky.pop()]

    def digests(self) -> dict[str, str]:
        return {name: digest for row in self.rows.values() for name, digest in row.digests.items()}

    def _part(self, name: str) -> Any:
        return getattr(self._read(SNAPSHOT, Snapshot, f"{SNAPSHOT}.{name}"), name)

    def _follows_live(self) -> bool:
        """False if the shop was rolled back while this build waited to resume."""
        live = self.live_rows.get(CHANGES)
        return bool(live and live.digests.get(CHANGES) == self.rows[CHANGES].inputs.get(_LIVE + CHANGES))

    def _read(self, name: str, kind: type[T], part: str) -> T | None:
        self.current.inputs[part] = self.rows[name].digests.get(part, "")
        return self._output(name, kind)

    def _output(self, name: str, kind: type[T]) -> T | None:
        row = self.rows[name]
        if row.status not in row.FINISHED:
            raise LookupError(f"{name} must come before {self.current.name} in the pipeline")
        if row.file and name not in self.outputs:
            content = files.read(row.file)
            self.hold(name, archive.load(kind, content), len(content))
        return self.outputs.get(name)


def _plain(figure: Any) -> Any:
    """As JSON can hold it."""
    figure = figure.item() if hasattr(figure, "item") else figure
    return None if isinstance(figure, float) and not abs(figure) < float("inf") else figure
