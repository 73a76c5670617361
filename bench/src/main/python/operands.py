"""A workload's arrays, with the same contents as Weft's."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import expressions
import ml_dtypes  # noqa: F401 - gives NumPy bfloat16 and float8
import numpy as np
import steps

Workload = dict[str, Any]
Run = Callable[[], Any]
Forms = Iterator[tuple[str, Run]]
"""The ways in which a peer can do the work, each with a name. The fastest one races."""

MEAN = np.array([123.675, 116.28, 103.53], np.float32)
DEVIATION = np.array([58.395, 57.12, 57.375], np.float32)

_bytes = np.empty(0, np.uint8)


def elements(shape: Sequence[int], dtype: np.dtype) -> np.ndarray:
    """All workloads start with the same numbers, so these are worked out once."""
    global _bytes
    size = math.prod(shape)
    if size > _bytes.size:
        _bytes = (steps.noise(size) % np.uint64(251)).astype(np.uint8)
    return _bytes[:size].astype(dtype).reshape(shape)


def fills_with_zero(chain: Sequence[Sequence[Any]]) -> bool:
    places = {"tile": 2, "pad": 3, "halo": 4}
    fills = [step[places[step[0]] :] for step in chain if step[0] in places]
    return not any(map(any, fills))


@dataclass(frozen=True)
class Operands:
    op: str
    steps: list[Any]
    axis: int
    to: np.dtype
    tensor: np.ndarray
    at: Any
    """The indices or the mask, or None."""
    values: Any
    """What a write, a put or an add stores, or None."""
    inputs: Sequence[np.ndarray] = ()
    expression: Any = None
    """What a compute makes of its inputs."""
    size: Sequence[int] = ()
    """The height and the width to which a preprocess resizes."""
    antialias: bool = False
    format: str = ""
    """What a dequantize decodes, in lower case. The tensor is its output."""

    @classmethod
    def of(cls, w: Workload) -> Self:
        if w["op"].strip().lower() == "compute":
            inputs = expressions.inputs([x | {"dtype": x["dtype"].strip().lower()} for x in w["inputs"]])
            return cls("compute", [], 0, inputs[0].dtype, inputs[0], None, None, inputs, w["expression"])
        if w["op"].strip().lower() == "preprocess":
            pixels, to = elements(w["shape"], np.dtype(np.uint8)), np.dtype(np.float32)
            return cls("preprocess", [], 0, to, pixels, None, None, size=w["size"], antialias=w["antialias"])
        if w["op"].strip().lower() == "dequantize":
            out = np.zeros(w["shape"], np.float32)
            return cls("dequantize", [], 0, out.dtype, out, None, None, format=w["format"].strip().lower())
        op, chain, dtype = w["op"].strip().lower(), w.get("steps", []), np.dtype(w["dtype"].strip().lower())
        to = np.dtype(w.get("to", dtype.name).strip().lower())
        tensor = elements(w["shape"], dtype)
        # Moving elements needs only their width, and the peers move integers faster than bfloat16 or float8.
        if op != "add" and to == dtype and "float" in dtype.name and dtype.itemsize < 4 and fills_with_zero(chain):
            to = np.dtype(f"int{8 * dtype.itemsize}")
            tensor = tensor.view(to)
        axis, at, values = w.get("axis", 0) % max(tensor.ndim, 1), None, None
        if op == "write":
            values = elements(steps.apply(tensor, chain).shape, dtype).view(to)
        elif op == "select":
            at = (steps.noise(tensor.size) >> np.uint64(63)).astype(bool).reshape(tensor.shape)
        elif op == "put":
            at = np.argsort(steps.noise(tensor.shape[axis]))[: w["count"]]
        elif op != "copy":
            at = (steps.noise(w["count"]) % np.uint64(tensor.shape[axis])).astype(np.int64)
        if op in ("put", "add"):
            values = elements((*tensor.shape[:axis], w["count"], *tensor.shape[axis + 1 :]), dtype).view(to)
        return cls(op, chain, axis, to, tensor, at, values)

    def along_axis(self, at: Any) -> tuple[Any, ...]:
        return (*[slice(None)] * self.axis, at)

    def last_step(self) -> str:
        return self.steps[-1][0] if self.steps else ""


def returning(result: Any, work: Callable[[], object]) -> Run:
    def run() -> Any:
        work()
        return result

    return run
