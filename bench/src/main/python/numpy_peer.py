"""NumPy's forms of each operation."""

import numpy as np
import steps
from operands import Forms, Operands, returning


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
        case "select":
            out = a[o.at]
            yield "compress", lambda: np.compress(o.at.reshape(-1), a)
            yield "flatnonzero, take", lambda: np.take(a, np.flatnonzero(o.at), None, out, "wrap")
