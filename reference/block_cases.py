"""Writes the checksum of what ggml decodes from random blocks of each format: a line "FORMAT ELEMENTS CRC32".

Byte i of the blocks is the low byte of noise(i). Each NaN counts as Java's canonical one. Where the gguf package
has the format, it must give the same.

Usage: block_cases.py FILE
"""

import ctypes
import sys
import zlib
from pathlib import Path

import gguf
import numpy as np
from steps import noise

ELEMENTS = 1 << 17
FORMATS = ["Q4_0", "Q4_1", "Q5_0", "Q5_1", "Q8_0", "Q2_K", "Q3_K", "Q4_K", "Q5_K", "Q6_K", "IQ4_NL", "IQ4_XS", "MXFP4"]
GGML = ctypes.CDLL(f"{sys.prefix}/lib/libggml-base.so")


def checksum(values: np.ndarray) -> int:
    return zlib.crc32(np.where(np.isnan(values), np.float32("nan"), values).astype("<f4").tobytes())


def line(name: str) -> str:
    kind = getattr(gguf.GGMLQuantizationType, name, None)
    size, block_bytes = (32, 17) if kind is None else gguf.GGML_QUANT_SIZES[kind]
    blocks, values = noise(ELEMENTS // size * block_bytes).astype(np.uint8), np.zeros(ELEMENTS, np.float32)
    decode = getattr(GGML, "dequantize_row_" + name.lower().replace("_k", "_K"))
    decode(ctypes.c_void_p(blocks.ctypes.data), ctypes.c_void_p(values.ctypes.data), ctypes.c_int64(ELEMENTS))
    if kind is not None:
        with np.errstate(invalid="ignore"):
            assert checksum(gguf.dequantize(blocks, kind)) == checksum(values), name
    return f"{name} {ELEMENTS} {checksum(values)}\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("".join(map(line, FORMATS)))
