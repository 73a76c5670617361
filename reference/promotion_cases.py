"""Writes the type of a sum for each pair of real types: a line "LEFT RIGHT RESULT".

The result is PyTorch's, or NumPy's for the integers that PyTorch refuses. Floats of 8 and 16 bits enter as float32.

Usage: promotion_cases.py FILE
"""

import sys
from pathlib import Path

import numpy as np
import torch

INTEGERS = [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]
NARROW_FLOATS = ["float8_e4m3fn", "float8_e5m2", "bfloat16", "float16"]
TYPES = ["bool", *INTEGERS, *NARROW_FLOATS, "float32", "float64"]


def promoted(*names: str) -> str:
    left, right = ("float32" if name in NARROW_FLOATS else name for name in names)
    try:
        return str(torch.promote_types(getattr(torch, left), getattr(torch, right))).removeprefix("torch.")
    except RuntimeError:
        return str(np.promote_types(left, right))


if __name__ == "__main__":
    lines = [f"{left} {right} {promoted(left, right)}\n" for left in TYPES for right in TYPES]
    Path(sys.argv[1]).write_text("".join(lines))
