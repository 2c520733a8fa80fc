"""Each vector's nearest others by dot product, on the best device."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from ml.arrays import Floats, Ints
from ml.device import best_device

# Up to this many vectors the search is exact. Above it, vectors are compared within cells.
EXACT_UP_TO = {"cpu": 8_000, "cuda": 200_000}
SCORES_AT_ONCE = {"cpu": 1 << 21, "cuda": 1 << 28}
CELL = 128  # vectors in an average cell
POOL = 3072  # the vectors around a cell, which its members are compared with
LEAST_POOL = 1024
PROBES = 32  # the other cells whose pools a vector may join
SETTLED = 0.5  # how much closeness to its own centre counts against a vector in other pools
MOST_CENTRES = 2560  # that a vector meets
CENTRES_A_REGION = 16
LEAST_ROWS_AT_ONCE = 64  # with fewer, a product of matrices only waits for memory


def nearest(vectors: Floats, count: int, asking: int | None = None) -> Ints:
    """A row for each unit vector, or the first `asking`: its `count` nearest (or all others), nearest first."""
    count, asking = min(count, len(vectors) - 1), len(vectors) if asking is None else asking
    if count < 1 or not asking:
        return np.zeros((asking, 0), np.int32)
    points = torch.as_tensor(vectors, dtype=torch.float32, device=best_device())
    everyone = torch.arange(len(points), device=points.device)
    if asking <= EXACT_UP_TO["cpu" if points.is_cpu else "cuda"]:
        return _among(points, everyone, asking, count).int().cpu().numpy()
    found = torch.empty((len(points), count), dtype=torch.int32, device=points.device)
    for cell, pool in _pools(points, count):
        # Thousands of equal vectors make one huge cell, which is searched in parts.
        for group in cell.chunk(1 + len(cell) // POOL):
            found[group] = _among(points, torch.cat([group, pool]), len(group), count).int()
    return found[:asking].cpu().numpy()


def _pools(points: torch.Tensor, least: int) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    """Each cell's members, and the closest of the other vectors that have its centre among their nearest."""
    centres = _centres(points, len(points) // CELL)
    closeness, near = _closest(points, centres, min(1 + PROBES, len(centres)))
    probes, wanted = near[:, 1:], (closeness[:, 1:] - SETTLED * closeness[:, :1]).flatten()
    cells, joining = _groups(near[:, 0], len(centres)), _groups(probes.flatten(), len(centres))
    filled = near[:, 0].unique()
    centres = centres[filled]
    for own, centre in zip(filled.tolist(), centres, strict=True):
        pool = joining[own][_best(wanted[joining[own]], POOL)] // probes.shape[1]
        if len(pool) < LEAST_POOL:  # few come near a remote cell, so it takes in the cells around it
            around = filled[_best(centres @ centre, least + 1, in_order=True)].tolist()
            pool = torch.cat([pool, *(cells[other] for other in around if other != own)])[:LEAST_POOL].unique()
        yield cells[own], pool


def _among(points: torch.Tensor, pool: torch.Tensor, asking: int, count: int) -> torch.Tensor:
    """The nearest in `pool` for its first `asking` members."""
    others, found = points[pool], []
    step = _rows_at_once(others)
    for start in range(0, asking, step):
        scores = others[start : min(start + step, asking)] @ others.T
        scores.diagonal(start).fill_(-torch.inf)
        found.append(pool[scores.topk(count).indices])
    return torch.cat(found)


def _centres(points: torch.Tensor, count: int) -> torch.Tensor:
    """A few rounds of spherical k-means on a sample."""
    shuffled = torch.randperm(len(points), generator=torch.Generator().manual_seed(0)).to(points.device)
    centres, sample = points[shuffled[:count]], points[shuffled[: 32 * count]]
    for _ in range(5):
        centres = torch.nn.functional.normalize(centres.index_add(0, _closest(sample, centres, 1)[1][:, 0], sample))
    return centres


def _closest(points: torch.Tensor, centres: torch.Tensor, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Each point's dot products with its `count` nearest centres, and which they are."""
    closeness = points.new_empty((len(points), count))
    near = torch.empty_like(closeness, dtype=torch.int32)
    regions: Sequence[torch.Tensor] = [torch.arange(len(points), device=points.device)]
    if len(centres) > MOST_CENTRES:  # so the centres get centres too, and a point only meets those of its region
        regions = _groups(_closest(points, _centres(centres, len(centres) // CENTRES_A_REGION), 1)[1][:, 0])
    for region in filter(len, regions):
        for block in region.split(_rows_at_once(centres[:MOST_CENTRES])):
            own = points[block]
            met = _best(centres @ own.mean(0), MOST_CENTRES)
            scores = own @ centres[met].T
            closeness[block], places = scores.topk(count) if count > 1 else scores.max(1, keepdim=True)
            near[block] = met[places].int()
    return closeness, near


def _best(scores: torch.Tensor, most: int, in_order: bool = False) -> torch.Tensor:
    return scores.topk(min(most, len(scores)), sorted=in_order).indices


def _groups(labels: torch.Tensor, count: int = 0) -> Sequence[torch.Tensor]:
    """The places of each label."""
    return labels.argsort(stable=True).split(torch.bincount(labels, minlength=count).tolist())


def _rows_at_once(others: torch.Tensor) -> int:
    return max(LEAST_ROWS_AT_ONCE, SCORES_AT_ONCE["cpu" if others.is_cpu else "cuda"] // len(others))
