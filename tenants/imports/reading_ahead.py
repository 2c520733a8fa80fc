import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


def one_ahead(batches: Iterator[T], prepare: Callable[[T], U]) -> Iterator[U]:
    """Reads the next batch on a thread while Postgres takes this one. Reading must not use the database.

    Python runs one thread at a time, so reading waits for `prepare`, or it would only keep Postgres waiting.
    """
    sys.setswitchinterval(0.0005)  # by default, the writer would wait 5 ms for the reader after each library call
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            prepared = prepare(batch)
            coming = reader.submit(next, batches, None)
            yield prepared
