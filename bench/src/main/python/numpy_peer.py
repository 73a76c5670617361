"""NumPy's forms of each operation."""

import expressions
import numpy as np
import steps
from operands import Forms, Operands, returning


def computed(o: Operands) -> Forms:
    match o.expression:
        # A running float32 total drifts, so NumPy's users ask for a wider one, which also does the work of a cast.
        case ["var", ["cast", operand, "float32" | "float64"] | operand, axes]:
            yield "var in float64", lambda: expressions.evaluate(operand, o.inputs).var(tuple(axes), np.float64)
        case _:
            yield "temporaries", lambda: np.ascontiguousarray(expressions.evaluate(o.expression, o.inputs))


def forms(o: Operands) -> Forms:
    a = o.tensor if o.values is None else o.tensor.copy()
    match o.op:
        case "copy" if o.last_step() in ("pad", "roll", "take") and o.to == a.dtype:
            yield "new array", lambda: np.ascontiguousarray(steps.apply(a, o.steps))
        case "copy":
            out = np.empty(steps.apply(a, o.steps).shape, o.to)
            yield "copyto", returning(out, lambda: np.copyto(out, steps.apply(a, o.steps), "unsafe"))
        case "write":
            if not np.may_share_memory(steps.apply(a, o.steps), a):
                raise NotImplementedError("these steps make a copy, not a view")
            yield "copyto", returning(a, lambda: np.copyto(steps.apply(a, o.steps), o.values))
        case "take":
            out = np.take(a, o.at, o.axis)
            # The default mode, which checks the indices, writes to a buffer first.
            yield "take, wrap", lambda: np.take(a, o.at, o.axis, out, "wrap")
            yield "take, clip", lambda: np.take(a, o.at, o.axis, out, "clip")
        case "put":
            yield "assignment", returning(a, lambda: a.__setitem__(o.along_axis(o.at), o.values))
        case "add":
            yield "add.at", returning(a, lambda: np.add.at(a, o.along_axis(o.at), o.values))
        case "compute":
            yield from computed(o)
        case "select":
            out = a[o.at]
            yield "compress", lambda: np.compress(o.at.reshape(-1), a)
            yield "flatnonzero, take", lambda: np.take(a, np.flatnonzero(o.at), None, out, "wrap")
