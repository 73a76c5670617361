"""oneDNN's reorder, through its C interface. It generates machine code for a view with positive strides."""

import ctypes
import sys
from contextlib import ExitStack
from typing import Any

import numpy as np
import steps
from operands import Forms, Operands

TYPES = {"float16": 1, "bfloat16": 2, "float32": 3, "int32": 4, "int8": 5, "uint8": 6}
CPU, IN_ORDER, FROM, TO = 1, 1, 1, 17
MOST_AXES = 12
Extents = ctypes.c_int64 * MOST_AXES

dnnl = ctypes.CDLL(f"{sys.prefix}/lib/libdnnl.{'dylib' if sys.platform == 'darwin' else 'so'}")
handles = ExitStack()
"""Destroys what was made for the last workload."""


class Argument(ctypes.Structure):
    _fields_ = [("role", ctypes.c_int), ("memory", ctypes.c_void_p)]


def create(kind: str, *arguments: Any, function: str = "") -> ctypes.c_void_p:
    handle, function = ctypes.c_void_p(), f"dnnl_{function or kind + '_create'}"
    if status := getattr(dnnl, function)(ctypes.byref(handle), *arguments):
        raise NotImplementedError(f"{function} gave the status {status}")
    handles.callback(getattr(dnnl, f"dnnl_{kind}_destroy"), handle)
    return handle


def describe(a: np.ndarray) -> ctypes.c_void_p:
    strides = Extents(*(stride // a.itemsize for stride in a.strides))
    arguments = a.ndim, Extents(*a.shape), TYPES[a.dtype.name], strides
    return create("memory_desc", *arguments, function="memory_desc_create_with_strides")


def forms(o: Operands) -> Forms:
    handles.close()
    if o.op != "copy":
        return
    view = steps.apply(o.tensor, o.steps)
    if not np.may_share_memory(view, o.tensor) or min(view.strides, default=0) <= 0:
        return
    out = result = np.zeros(view.shape, o.to)
    if o.to == view.dtype:
        # It has no integers of 16 bits and nothing of 64, so elements travel as types that it has.
        carrier = {1: "uint8", 2: "bfloat16"}.get(view.itemsize, "float32")
        view, out = view[..., None].view(carrier), out[..., None].view(carrier)
    if view.ndim > MOST_AXES or not {view.dtype.name, out.dtype.name} <= TYPES.keys():
        return
    engine = create("engine", CPU, ctypes.c_size_t(0))
    stream = create("stream", engine, IN_ORDER)
    source, target = describe(view), describe(out)
    plan = create("primitive_desc", source, engine, target, engine, None, function="reorder_primitive_desc_create")
    reorder = create("primitive", plan)
    arguments = (Argument * 2)(
        Argument(FROM, create("memory", source, engine, ctypes.c_void_p(view.ctypes.data))),
        Argument(TO, create("memory", target, engine, ctypes.c_void_p(out.ctypes.data))),
    )
    # The call names `view` to keep its memory alive.
    yield "reorder", lambda: (dnnl.dnnl_primitive_execute(reorder, stream, 2, arguments), view, result)[2]
