"""Writes npy and npz files of the types that NumPy cannot name. Each type holds all the values exactly.

Usage: unnamed_cases.py memory/src/test/resources/unnamed
"""

import sys
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

VALUES = np.array([[0, 1, -2.5], [0.15625, 448, -0.0]], np.float32)


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    half = VALUES.astype(ml_dtypes.bfloat16)
    arrays: dict[str, Any] = {
        "bfloat16": half,
        "fortran": np.asfortranarray(half),
        "big-endian": half.view("u2").byteswap().view(half.dtype.newbyteorder(">")),
        "resaved": half.view("V2"),  # what numpy.load returns for bfloat16
        "float8_e4m3fn": VALUES.astype(ml_dtypes.float8_e4m3fn),
        "float8_e5m2": VALUES.astype(ml_dtypes.float8_e5m2),
        "raw4": VALUES.view("V4"),
        "raw8": VALUES.astype(np.float64).view("V8"),
    }
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    np.savez_compressed(folder / "all.npz", **arrays)
    np.save(folder / "raw3.npy", np.zeros(2, "V3"))

    # Aligned, so that NumPy puts padding of 1 and 4 bytes between the fields, as raw bytes with no name.
    fields = [("a", ml_dtypes.float8_e5m2), ("b", ml_dtypes.bfloat16), ("c", "<f8"), ("d", ml_dtypes.float8_e4m3fn)]
    records = np.zeros(VALUES.shape, np.dtype(fields, align=True))
    for name, dtype in fields:
        records[name] = VALUES.astype(dtype)
    np.save(folder / "records.npy", records)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
