"""Writes checksums of the casts of NumPy and ml_dtypes: a line "FROM TO CRC32" for each pair of real types.

The inputs are every value of a type of 8 or 16 bits, and 65,536 values of a wider one. A checksum covers each
result's bits as 8 little-endian bytes, with every NaN as all ones. Left out are the floats that an integer type
cannot hold, whose cast NumPy leaves undefined, and the pairs that ml_dtypes rounds twice, by way of float32.

Usage: cast_cases.py FILE
"""

import sys
import zlib
from pathlib import Path

import ml_dtypes
import numpy as np

INTEGERS = [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]
EXTENSIONS = ["float8_e4m3fn", "float8_e5m2", "bfloat16"]
TYPES = ["bool", *INTEGERS, *EXTENSIONS, "float16", "float32", "float64"]


def dtype_of(name: str) -> np.dtype:
    return np.dtype(getattr(ml_dtypes, name) if name in EXTENSIONS else name)


def inputs(name: str) -> np.ndarray:
    """Wide integers are shifted to every magnitude. Every second float64 lies within the range of float32."""
    dtype = dtype_of(name)
    if name == "bool":
        return np.array([False, True])
    index = np.arange(min(256**dtype.itemsize, 65536), dtype=np.uint64)
    bits = index if dtype.itemsize <= 2 else index * np.uint64(0x9E3779B97F4A7C15)
    if dtype.itemsize > 2 and name in INTEGERS:
        bits = (bits.view(np.int64) >> (index % 64).astype(np.int64)).view(np.uint64)
    if name == "float64":
        bits[::2] = (bits[::2] & np.uint64(0x87FFFFFFFFFFFFFF)) + np.uint64(0x3C00000000000000)
    return bits.astype(f"u{dtype.itemsize}").view(dtype)


def checksum(source: str, target: str) -> int:
    values = inputs(source)
    if source in EXTENSIONS:
        values = values.astype(np.float32)  # Exact, and ml_dtypes lacks some casts among its own types.
    if target in INTEGERS and values.dtype.kind == "f":
        whole = np.trunc(values.astype(np.float64))
        limits = np.iinfo(target)
        values = values[(whole >= float(limits.min)) & (whole < float(limits.max + 1))]
    result = values.astype(dtype_of(target))
    bits = result.view(f"u{result.itemsize}").astype("<u8")
    bits[np.isnan(result.astype(np.float64))] = 2**64 - 1
    return zlib.crc32(bits.tobytes())


def rounds_twice(source: str, target: str) -> bool:
    return target in EXTENSIONS and dtype_of(source).itemsize >= 4 and source != "float32"


with np.errstate(all="ignore"):
    lines = [f"{a} {b} {checksum(a, b)}\n" for a in TYPES for b in TYPES if a != b and not rounds_twice(a, b)]
Path(sys.argv[1]).write_text("".join(lines))
