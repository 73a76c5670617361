"""Prints NumPy's answers to gathers and scatters, one JSON case a line.

Usage: indexing_cases.py [SEED] > memory/src/test/resources/indexing.jsonl

A tensor is [type, shape, little-endian bytes in base64]. `data` is the source of a take or a select, and the target of
the others. A case without a `result` has a bad index.
"""

import base64
import json
import sys
from typing import Any

import ml_dtypes
import numpy as np

TYPES = [np.dtype(name) for name in "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16".split()] + [
    np.dtype(t) for t in (ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2)
]
rng = np.random.default_rng(int(sys.argv[1]) if len(sys.argv) > 1 else 0)

Shape = tuple[int, ...]


def random_shape(rank: int) -> Shape:
    return tuple(int(n) for n in rng.choice([0, 1, 2, 3, 4], rank, p=[0.04, 0.16, 0.35, 0.3, 0.15]))


def sample(dtype: np.dtype, shape: Shape) -> np.ndarray:
    if dtype.kind in "iu":
        return np.frombuffer(rng.bytes(dtype.itemsize * int(np.prod(shape))), dtype).reshape(shape)
    real = np.asarray(rng.normal(0, 4, shape))
    if dtype.kind == "c":
        return np.asarray(real + 1j * rng.normal(0, 4, shape)).astype(dtype)
    return np.asarray(real > 2 if dtype.kind == "b" else real).astype(dtype)


def narrowed(shape: Shape) -> Shape:
    """A shape that broadcasts to this one."""
    dropped = int(rng.integers(len(shape) + 1)) if rng.random() < 0.2 else 0
    return tuple(1 if rng.random() < 0.15 else n for n in shape[dropped:])


def by_index(op: str, data: np.ndarray) -> dict[str, Any]:
    axis = int(rng.integers(-data.ndim, data.ndim))
    at, extent = axis % data.ndim, data.shape[axis]
    along = op.endswith("AlongAxis")
    if along:
        free = random_shape(data.ndim)
        shape = tuple(
            free[k] if k == at or n == 1 else 1 if rng.random() < 0.2 else n for k, n in enumerate(data.shape)
        )
        moved = tuple(shape[k] if k == at or n == 1 else n for k, n in enumerate(data.shape))
    else:
        shape = random_shape(int(rng.integers(3)))
        moved = data.shape[:at] + shape + data.shape[at + 1 :]
    indices = np.asarray(rng.integers(-extent, max(extent, 1), shape, rng.choice(["i4", "i8"])))
    if indices.size and rng.random() < 0.1:
        limits = np.iinfo(indices.dtype)
        indices.flat[rng.integers(indices.size)] = rng.choice([extent, -extent - 1, limits.min, limits.max])
    if 0 in moved and ((indices >= extent) | (indices < -extent)).any():
        return by_index(op, sample(data.dtype, random_shape(data.ndim)))  # NumPy's answer varies with the function
    lines = np.indices(data.shape, sparse=True) if along else (slice(None),) * data.ndim
    key: Any = (*lines[:at], indices, *lines[at + 1 :])
    case: dict[str, Any] = {"op": op, "axis": axis, "data": data, "indices": indices, "shape": moved}
    try:
        if op.startswith("take"):
            case["result"] = np.take_along_axis(data, indices, axis) if along else np.take(data, indices, axis)
            return case
        case["values"] = sample(data.dtype, narrowed(moved))
        result = data.copy()
        if op.startswith("add"):
            # NumPy rounds a narrow float after each term, and Weft once.
            sums = result.astype(np.float32) if "float" in data.dtype.name and data.itemsize < 4 else result
            np.add.at(sums, key, case["values"])
            result = sums.astype(result.dtype)
        elif along:
            np.put_along_axis(result, indices, case["values"], axis)
        else:
            result[key] = case["values"]
        case["result"] = result
    except IndexError:
        pass
    return case


def by_mask(op: str, data: np.ndarray) -> dict[str, Any]:
    mask = rng.random(data.shape) < rng.choice([0, 0.3, 0.7, 1], p=[0.1, 0.4, 0.4, 0.1])
    if op == "select":
        return {"op": op, "data": data, "mask": mask, "shape": [int(mask.sum())], "result": data[mask]}
    values = sample(data.dtype, narrowed((int(mask.sum()),)))
    result = data.copy()
    result[mask] = values
    return {"op": op, "data": data, "mask": mask, "values": values, "result": result}


def encode(value: np.ndarray) -> list[Any]:
    return [value.dtype.name, value.shape, base64.b64encode(value.tobytes()).decode()]


for op in "take put add takeAlongAxis putAlongAxis addAlongAxis select assign".split():
    for dtype in TYPES * (4 if op.startswith("add") else 2):
        data = sample(dtype, random_shape(int(rng.integers(1, 4))))
        case = by_mask(op, data) if op in ("select", "assign") else by_index(op, data)
        if "result" in case:
            case["result"] = np.asarray(case["result"], dtype)
        print(json.dumps(case, default=encode, separators=(",", ":")))
