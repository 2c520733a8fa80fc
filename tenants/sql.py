"""COPY and raw SQL. They bypass the ORM's scopes, so each function here demands the shop."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import blake2s
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import orjson
import psycopg2.extras
from django.db import InterfaceError, OperationalError, connection, transaction
from django_scopes import ScopeError

from tenants.shops.models import Key, Shop

if TYPE_CHECKING:  # each function that copies imports its own, which saves the other commands a fifth of a second
    import polars as pl

Row = tuple[Any, ...]

# Django leaves jsonb as text; a query that casts it to json gets it parsed.
psycopg2.extras.register_default_json(globally=True, loads=orjson.loads)

_COPY_ROWS = 100_000
_STREAMED_ROWS = 2000
_BINARY_HEADER = 19  # bytes
_PLACEHOLDER = re.compile(r"%\((\w+)\)s")
_prepared: WeakKeyDictionary[object, set[str]] = WeakKeyDictionary()

_SHOP_FIELDS = [field.attname for field in Shop._meta.concrete_fields if field.name != "property_weights"]
_KEY_HOLDER = f"""
    SELECT key.kind, {", ".join(f"shop.{name}" for name in _SHOP_FIELDS)}
    FROM shops_key key JOIN shops_shop shop ON shop.id = key.shop_id
    WHERE key.digest = %(digest)s AND (key.expires_at IS NULL OR key.expires_at > now())
"""


def key_holder(text: str) -> tuple[Shop, str] | None:
    """The shop that a key belongs to, and the key's kind. It is how a request gets a shop in the first place."""
    key = {"digest": Key.digest_of(text)}
    # This query is the check, which saves every read a round trip.
    connection.health_check_done = True  # type: ignore[attr-defined]
    try:
        rows = _run_prepared(_KEY_HOLDER, key)
    except (InterfaceError, OperationalError):  # Postgres may have restarted since this connection's last request
        connection.close()
        rows = _run_prepared(_KEY_HOLDER, key)
    for kind, *values in rows:
        return Shop.from_db("default", _SHOP_FIELDS, values), kind
    return None


def read(shop: Shop, query: str, **values: object) -> list[Row]:
    """Runs one of the fixed, frequent queries. Each connection plans it once."""
    return _run_prepared(query, _scoped(shop, query, values))


def stream(shop: Shop, query: str) -> Iterator[Row]:
    """A large result, of which only a few rows are in memory at a time. Use it inside a transaction."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(query, _scoped(shop, query, {}))
        while rows := cursor.fetchmany(_STREAMED_ROWS):
            yield from rows


def array(numbers: Iterable[int]) -> str:
    """Whole numbers as one array value, which Postgres parses far faster than a list of expressions."""
    return f"{{{','.join(map(str, numbers))}}}"


def execute(shop: Shop, query: str, **values: object) -> int:
    """Returns how many rows changed."""
    with connection.cursor() as cursor:
        cursor.execute(query, _scoped(shop, query, values))
        return cursor.rowcount


def copy_out(shop: Shop, query: str, schema: dict[str, Any], **values: object) -> "pl.DataFrame":
    """A large result as a frame whose columns are those of `schema`, in order."""
    import polars as pl

    with TemporaryFile() as file:
        file.write(f"{','.join(schema)}\n".encode())
        _copy_to(file, "csv", query, _scoped(shop, query, values))
        return pl.read_csv(file, schema=schema)


def copy_numbers(shop: Shop, query: str, columns: dict[str, Any]) -> "pl.DataFrame":
    """The same, faster, for numbers of exactly these NumPy types that are never null."""
    import numpy as np
    import polars as pl

    fields = [(name, [("size", ">i4"), ("value", np.dtype(kind).newbyteorder(">"))]) for name, kind in columns.items()]
    row, parts = np.dtype([("fields", ">i2"), *fields]), []
    with TemporaryFile(buffering=1 << 20) as file:
        _copy_to(file, "binary", query, _scoped(shop, query, {}))
        file.seek(_BINARY_HEADER)
        while block := file.read(_COPY_ROWS * row.itemsize):  # the last one ends with a short trailer
            rows = np.frombuffer(block, row, len(block) // row.itemsize)
            parts.append(pl.DataFrame({name: rows[name]["value"].astype(kind) for name, kind in columns.items()}))
    return pl.concat(parts)


def copy_in(shop: Shop, table: str, frame: "pl.DataFrame") -> None:
    """Appends the frame's rows to the shop's. A list of integers becomes an array."""
    import polars as pl

    frame = frame.with_columns(shop_id=pl.lit(shop.pk))
    columns = ", ".join(map(connection.ops.quote_name, frame.columns))
    arrays = [
        pl.format("{}{}{}", pl.lit("{"), pl.col(name).cast(pl.List(pl.String)).list.join(","), pl.lit("}")).alias(name)
        for name, kind in frame.schema.items()
        if kind == pl.List
    ]
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for part in frame.iter_slices(_COPY_ROWS):
            text = BytesIO()
            part.with_columns(arrays).write_csv(text, include_header=False)
            text.seek(0)
            cursor.copy_expert(f"COPY {table} ({columns}) FROM STDIN (FORMAT csv)", text, size=1 << 20)


@contextmanager
def consistent_reads() -> Iterator[None]:
    """Queries inside see the database as it was at the first of them."""
    outermost = not connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if outermost:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


def limit_idle_time(seconds: float) -> None:
    """Has Postgres end the current transaction if this process falls silent in it."""
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = %s", [int(seconds * 1000)])


def _scoped(shop: Shop, query: str, values: dict[str, object]) -> dict[str, Any]:
    if "%(shop)s" not in query:
        raise ScopeError("Raw SQL must name its shop as %(shop)s.")
    return values | {"shop": shop.pk}


def _copy_to(file: IO[bytes], form: str, query: str, values: dict[str, Any]) -> None:
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY ({cursor.mogrify(query, values).decode()}) TO STDOUT (FORMAT {form})", file)
    file.seek(0)


def _run_prepared(query: str, values: dict[str, Any]) -> list[Row]:
    name, prepare, run = _statements(query)
    with connection.cursor() as cursor:
        known = _prepared.setdefault(cursor.connection, set())
        if name not in known:
            cursor.execute(prepare)
            known.add(name)
        cursor.execute(run, values)
        return cursor.fetchall()


@cache
def _statements(query: str) -> tuple[str, str, str]:
    name = f"q{blake2s(query.encode(), digest_size=8).hexdigest()}"
    parameters = list(dict.fromkeys(_PLACEHOLDER.findall(query)))
    body = _PLACEHOLDER.sub(lambda match: f"${parameters.index(match[1]) + 1}", query)
    return name, f"PREPARE {name} AS {body}", f"EXECUTE {name}({', '.join(f'%({key})s' for key in parameters)})"
