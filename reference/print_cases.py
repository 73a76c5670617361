"""Writes arrays beside the text that NumPy prints for them, as lines of JSON.

An array repeats its little-endian bytes, given in hex, until its shape is full.

Usage: print_cases.py FILE [SEED]
"""

import json
import sys
from pathlib import Path

import numpy as np

rng = np.random.default_rng(int(sys.argv[2]) if len(sys.argv) > 2 else 0)
lines: list[str] = []


def add(values: object, dtype: str, *shape: int) -> None:
    data = np.asarray(values).astype(np.dtype(dtype).newbyteorder("<"))
    array = np.resize(data, shape) if shape else data
    case = {"dtype": dtype, "shape": array.shape, "bytes": data.tobytes().hex(), "text": np.array2string(array)}
    lines.append(json.dumps(case) + "\n")


for extents in [(5,), (60,), (1001,), (2, 3), (2, 40), (2, 2, 3), (7, 200), (6, 200), (7, 2, 90), (2, 1, 2, 2), (3, 0)]:
    add(np.arange(23) * 7 - 20, "int32", *extents)
add([1, 0], "int8", 1000)
add([True, False], "bool", 2, 3)
add([True], "bool", 2)
add(True, "bool")
add(-7, "int64")
add(np.array([0, 2**64 - 1], np.uint64), "uint64")
add([0, 200], "uint8")
add([1e-300, 1.5, 1e300, 5e-324], "float64")
for name in ["float16", "float32", "float64"]:
    for numbers in [
        2.0,
        [0.0, -0.0],
        [0, 1, 2.5, -0.1],
        [1 / 3, 200],
        [1, 1000],
        [0.5, 999],
        [1e-4, 0.01],
        [1e-5, 1 / 3, 0],
        [np.nan, np.inf],
        [np.nan, -np.inf, 1],
        [np.nan, 1e-6, 12.5],
    ]:
        add(numbers, name)
    add(rng.normal(size=7).round(3), name, 40, 40)
    add(rng.normal(size=20), name)
    for scale in [1e-6, 1e-2, 1e2, 1e4] + ([] if name == "float16" else [1e6, 1e8, 1e20]):
        add(rng.normal(size=6) * scale, name, 2, 3)
for name in ["complex64", "complex128"]:
    add([1 + 2j, -1.5 - 0.25j, 10j], name)
    add([complex(np.nan, np.inf), complex(1, np.nan), 1e-9 + 1.5j], name)
    add(rng.normal(size=5) + 1j * rng.normal(size=5), name, 2, 5)
Path(sys.argv[1]).write_text("".join(lines))
