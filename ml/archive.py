"""Saves a dataclass of arrays, sparse matrices and JSON values as one safetensors file. Nothing is pickled."""

from dataclasses import fields, is_dataclass
from mmap import ACCESS_COPY, mmap
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np
import orjson
from safetensors import numpy as safetensors
from scipy import sparse

T = TypeVar("T")

_SPARSE_PARTS = ("data", "indices", "indptr")
_TYPES = {"BOOL": "?"} | {f"{kind.upper()}{8 * size}": f"<{kind}{size}" for kind in "fiu" for size in (1, 2, 4, 8)}


def dump(value: object) -> bytes:
    tensors: dict[str, np.ndarray] = {}
    _flatten(value, "", tensors)
    return safetensors.save(tensors)


def load(kind: type[T], content: bytes) -> T:
    return _rebuild(kind, "", safetensors.load(content))


def mapped(kind: type[T], descriptor: int) -> T:
    """The same from an open file, whose arrays stay in it: the system reads them as needed, once for all processes."""
    content = mmap(descriptor, 0, access=ACCESS_COPY)
    start = 8 + int.from_bytes(content[:8], "little")  # safetensors' own loader always copies
    tensors = {
        path: np.ndarray(entry["shape"], _TYPES[entry["dtype"]], content, start + entry["data_offsets"][0])
        for path, entry in orjson.loads(content[8:start]).items()
    }
    return _rebuild(kind, "", tensors)


def _flatten(value: object, path: str, tensors: dict[str, np.ndarray]) -> None:
    if is_dataclass(value):
        for field in fields(value):
            _flatten(getattr(value, field.name), f"{path}/{field.name}", tensors)
    elif isinstance(value, sparse.csr_array):
        tensors |= {f"{path}:{part}": np.ascontiguousarray(getattr(value, part)) for part in _SPARSE_PARTS}
        tensors[f"{path}:shape"] = np.array(value.shape)
    elif isinstance(value, np.ndarray):
        tensors[path] = np.ascontiguousarray(value)
    else:
        tensors[f"{path}:json"] = np.frombuffer(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY), np.uint8)


def _rebuild(kind: Any, path: str, tensors: dict[str, np.ndarray]) -> Any:
    if path in tensors:
        return tensors[path]
    if f"{path}:json" in tensors:
        return orjson.loads(tensors[f"{path}:json"].data)
    if f"{path}:shape" in tensors:
        parts = tuple(tensors[f"{path}:{part}"] for part in _SPARSE_PARTS)
        return sparse.csr_array(parts, shape=tuple(tensors[f"{path}:shape"].tolist()))
    if isinstance(kind, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    hints = get_type_hints(kind)
    return kind(**{field.name: _rebuild(hints[field.name], f"{path}/{field.name}", tensors) for field in fields(kind)})
