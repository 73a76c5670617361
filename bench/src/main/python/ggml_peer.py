"""ggml's decoders of quantised blocks, through their C interface. They run on one thread."""

import ctypes
import sys

import numpy as np
import steps
from operands import Forms, Operands

# The elements and the bytes of a block, by the name in ggml's functions.
BLOCKS = {
    "q4_0": (32, 18),
    "q4_1": (32, 20),
    "q5_0": (32, 22),
    "q5_1": (32, 24),
    "q8_0": (32, 34),
    "q2_K": (256, 84),
    "q3_K": (256, 110),
    "q4_K": (256, 144),
    "q5_K": (256, 176),
    "q6_K": (256, 210),
    "iq4_nl": (32, 18),
    "iq4_xs": (256, 136),
    "mxfp4": (32, 17),
}

ggml = ctypes.CDLL(f"{sys.prefix}/lib/libggml-base.{'dylib' if sys.platform == 'darwin' else 'so'}")


def forms(o: Operands) -> Forms:
    if o.op != "dequantize":
        return
    name, out = o.format.replace("_k", "_K"), o.tensor
    elements, width = BLOCKS[name]
    blocks = (32 + steps.noise(out.size // elements * width) % np.uint64(32)).astype(np.uint8)
    decode = getattr(ggml, f"dequantize_row_{name}")
    decode.restype = None
    arguments = ctypes.c_void_p(blocks.ctypes.data), ctypes.c_void_p(out.ctypes.data), ctypes.c_int64(out.size)
    # The call names `blocks` to keep its memory alive.
    yield decode.__name__, lambda: (decode(*arguments), blocks, out)[2]
