"""Writes an Arrow file with columns of fixed-shape tensors, in batches of 2, 0 and 9 rows.

The stored elements of each column count up from 0.

Usage: arrow_cases.py examples/src/test/resources/tensors.arrow
"""

import math
import sys
from typing import Any

import numpy as np
import pyarrow as pa

ROWS = 11


def column(dtype: str, shape: list[int], *, nulls: bool = False, **logical: Any) -> Any:
    size = math.prod(shape)
    numbers = np.arange(ROWS * size)
    values = pa.array(numbers.astype(dtype), mask=np.isin(numbers, [2, 41]) if nulls else None)
    missing = pa.array(np.isin(np.arange(ROWS), [1, 10])) if nulls else None
    storage = pa.FixedSizeListArray.from_arrays(values, size, mask=missing)
    return pa.ExtensionArray.from_storage(pa.fixed_shape_tensor(values.type, shape, **logical), storage)


def main(path: str) -> None:
    batch = pa.record_batch(
        {
            "id": pa.array(range(ROWS)),
            "plain": column("float32", [2, 3]),
            "permuted": column("uint16", [2, 3, 4], dim_names=["H", "W", "C"], permutation=[2, 0, 1]),
            "gaps": column("int64", [2, 3], nulls=True, permutation=[1, 0]),
            "half": column("float16", [2]),
            "flags": column("bool", [2]),
        }
    )
    with pa.ipc.new_file(path, batch.schema) as writer:
        for start, length in [(0, 2), (2, 0), (2, 9)]:
            writer.write_batch(batch.slice(start, length))


if __name__ == "__main__":
    main(sys.argv[1])
