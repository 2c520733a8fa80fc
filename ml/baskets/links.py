"""Sparse product-to-product tables that keep only each product's strongest links."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Ints

BLOCK = 1024  # rows multiplied at once, so that the unpruned product never exists whole
FEW_ROWS = 64  # up to here, slices are quicker than SciPy's indexing


def strongest(table: sparse.csr_array, most: int | Ints) -> sparse.csr_array:
    """The same table with only the `most` largest values of each row."""
    sizes, most = np.diff(table.indptr), np.broadcast_to(most, table.shape[0])
    kept = np.repeat(sizes <= most, sizes)
    for row in np.flatnonzero(sizes > most).tolist():
        start, end = table.indptr[row : row + 2]
        kept[start + np.argpartition(table.data[start:end], -most[row])[-most[row] :]] = True
    offsets = np.concatenate([[0], np.minimum(sizes, most).cumsum()]).astype(table.indices.dtype)
    return sparse.csr_array((table.data[kept], table.indices[kept], offsets), shape=table.shape)


def strongest_product(left: sparse.csr_array, right: sparse.csr_array, most: int) -> sparse.csr_array:
    """`strongest(left @ right, most)`, in bounded memory."""
    blocks = [strongest(left[start : start + BLOCK] @ right, most) for start in range(0, max(left.shape[0], 1), BLOCK)]
    return compact(sparse.vstack(blocks, format="csr"))


def compact(table: sparse.csr_array) -> sparse.csr_array:
    """Four bytes a value and four a position."""
    parts = table.data.astype(np.float32), table.indices.astype(np.int32), table.indptr.astype(np.int32)
    return sparse.csr_array(parts, shape=table.shape)


def without_diagonal(table: sparse.csr_array) -> sparse.csr_array:
    table.data[table.indices == row_of_each(table)] = 0
    table.eliminate_zeros()
    return table


def scale_rows(table: sparse.csr_array, factors: Floats) -> sparse.csr_array:
    values = table.data * np.repeat(factors.astype(np.float32), np.diff(table.indptr))
    return sparse.csr_array((values, table.indices, table.indptr), shape=table.shape)


def row_of_each(table: sparse.csr_array) -> Ints:
    return np.repeat(np.arange(table.shape[0], dtype=np.int32), np.diff(table.indptr))


def read_rows(table: sparse.csr_array, rows: Ints) -> tuple[Ints, Floats]:
    """The columns and values of these rows, end to end."""
    if len(rows) > FEW_ROWS:
        taken = table[rows]
        return taken.indices, taken.data
    spans = list(map(slice, table.indptr[rows].tolist(), table.indptr[rows + 1].tolist())) or [slice(0)]
    return np.concatenate([table.indices[span] for span in spans]), np.concatenate([table.data[span] for span in spans])


def spread(table: sparse.csr_array, rows: Ints, values: np.ndarray) -> np.ndarray:
    """Each row's value, once for every link that `read_rows` gives of it."""
    return values.repeat(table.indptr[rows + 1] - table.indptr[rows])


def sum_rows(table: sparse.csr_array, rows: Ints, weights: Floats | None = None) -> Floats:
    columns, values = read_rows(table, rows)
    if weights is not None:
        values *= spread(table, rows, weights)
    return totals(columns, values, table.shape[1])


def totals(columns: Ints, values: Floats, size: int) -> Floats:
    sums = np.zeros(size, np.float32)
    np.add.at(sums, columns, values)
    return sums


def best(scores: Floats, most: int) -> Ints:
    """The positions of the `most` highest scores, in no order."""
    return np.argpartition(-scores, most)[:most] if len(scores) > most else np.arange(len(scores))


def look_up(table: sparse.csr_array, pairs: sparse.csr_array) -> Floats:
    """The table's value at each place that `pairs` stores."""
    return table.sorted_indices()[row_of_each(pairs), pairs.indices] if pairs.nnz else np.zeros(0, np.float32)


def pages(scores: Floats, first: int) -> Iterator[Ints]:
    """The positions of the positive scores, best first, in pages that grow. Only those asked for are sorted."""
    left, size = np.flatnonzero(scores > 0), first
    while len(left):
        top = best(scores[left], size)
        page = np.sort(left[top])
        yield page[np.argsort(-scores[page], kind="stable")]
        left, size = np.delete(left, top), size * 4


def peaks(columns: Ints, values: Floats, size: int) -> Floats:
    highest = np.zeros(size, np.float32)
    np.maximum.at(highest, columns, values)
    return highest


def from_grid(columns: Ints, values: Floats) -> sparse.csr_array:
    """A table from the same number of entries for every product, of which the zeros are padding."""
    offsets = np.arange(len(columns) + 1) * columns.shape[1]
    table = sparse.csr_array((values.flatten(), columns.flatten(), offsets), shape=(len(columns),) * 2)
    table.eliminate_zeros()
    return table


def to_grid(table: sparse.csr_array, width: int) -> tuple[Ints, Floats]:
    """The columns and values of a table whose rows hold at most this many, padded with zeros."""
    rows = row_of_each(table)
    places = rows, np.arange(table.nnz) - table.indptr[rows]
    columns, values = np.zeros((table.shape[0], width), np.int32), np.zeros((table.shape[0], width), np.float32)
    columns[places], values[places] = table.indices, table.data
    return columns, values
