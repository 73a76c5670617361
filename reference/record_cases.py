"""Writes npy files of records, and beside each an npz file with what NumPy gives for its numeric fields.

Usage: record_cases.py memory/src/test/resources/records
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

POINT = [("x", "<f4"), ("y", ">f8")]
MIXED = [("flag", "u1"), ("value", "<f4"), ("id", "<i8"), ("half", "<f2"), ("z", "<c16"), ("ok", "?")]
OTHERS = [("s", "S3"), ("a", "<i2"), ("u", "<U2"), ("t", "<M8[ns]"), ("v", "V5"), ("g", np.longdouble), ("b", "<f4")]
GAPS = {"names": ["a", "b"], "formats": ["<i4", "<f8"], "offsets": [3, 16], "itemsize": 40}

# The type and the shape. Those named fortran are saved in that order.
CASES: dict[str, tuple[Any, tuple[int, ...]]] = {
    "packed": (MIXED, (37,)),
    "aligned": (np.dtype(MIXED, align=True), (3, 4)),
    "gaps": (GAPS, (5,)),
    "titles": ([(("The first, (of 'two')", "a"), "u1"), ((7, "b"), "<f8")], (4,)),
    "nested": ([("id", "u1"), ("at", POINT), ("path", [("n", "i1"), ("points", POINT, (2,))], (3,))], (4,)),
    "subarrays": ([("k", "u1"), ("m", "<f4", (2, 3)), ("deep", ("<i2", (2,)), (3,)), ("none", "<f8", (0,))], (5,)),
    "big-endian": ([("a", ">i2"), ("b", "u1"), ("c", ">f4"), ("d", "<u4"), ("z", ">c8")], (6,)),
    "fortran": ([("k", "u1"), ("m", "<f4", (2, 3)), ("at", POINT)], (3, 2, 4)),
    "fortran-aligned": ([("k", "<i4"), ("m", "<f4", (2, 3))], (3, 4)),
    "unicode": ([("温度", "<f4"), ("🙂", "u1"), ("zero\u200bwidth", "<i2")], (3,)),
    "latin-1": ([("größe", "<f4"), ('it\'s "q" \\ [,)\n\x07', "u1")], (3,)),
    "others": (OTHERS, (4,)),
    "scalar": (MIXED, ()),
    "empty": (MIXED, (0, 2)),
}


def numeric_fields(array: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name in array.dtype.names:
        field = array[name]
        if field.dtype.names:
            yield from numeric_fields(field, f"{prefix}{name}.")
        elif field.dtype.kind in "biufc" and field.dtype != np.longdouble:
            yield prefix + name, field


def main(folder: Path) -> None:
    warnings.filterwarnings("ignore", "Stored array in format 3.0")
    folder.mkdir(exist_ok=True)
    random = np.random.default_rng(0)
    for name, (descr, shape) in CASES.items():
        dtype = np.dtype(descr)
        data = random.bytes(dtype.itemsize * int(np.prod(shape)))
        array = np.frombuffer(data, dtype).reshape(shape, order="F" if name.startswith("fortran") else "C")
        np.save(folder / f"{name}.npy", array)
        np.savez_compressed(folder / f"{name}.npz", **dict(numeric_fields(np.load(folder / f"{name}.npy"))))
    np.save(folder / "objects.npy", np.zeros(2, [("a", "<f4"), ("o", "O")]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
