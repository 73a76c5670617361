"""Draws workloads that compute as they gather. Usage: computed.py ROUNDS SEED... > workloads.jsonl

A round holds one workload of each family. Types, extents and sizes come from the seed.
All families draw from one stream, so a change to one of them changes what every seed means.
"""

import json
import math
import random
import sys
from collections.abc import Iterator
from typing import Any

Job = tuple[str, list[tuple[str, list[int]]], Any]
draw = random.Random()
A, B, C = (["input", k] for k in range(3))


def size() -> int:
    return int(2 ** draw.uniform(15, 22))


def plane(count: float, multiple: int = 1) -> list[int]:
    rows = round(math.sqrt(count * draw.uniform(0.5, 1.5)))
    return [max(1, n // multiple) * multiple for n in (rows, round(count / rows))]


def rows_of(*lengths: int) -> list[int]:
    length = draw.choice(lengths)
    return [max(2, size() // length), length]


def real(node: Any) -> Any:
    return ["cast", node, "float32"]


def part(node: Any, text: str) -> Any:
    return ["view", node, ["slice", text]]


def jobs() -> Iterator[Job]:
    triple, half = ("float32", [3]), draw.choice(["float16", "bfloat16"])
    scaled = ["multiply", ["subtract", real(part(A, "1:-2, 3:-1, 2::-1")), B], C]
    planes = ["view", scaled, ["permute", [2, 0, 1]]]
    yield "normalise", [("uint8", [*plane(size() / 3), draw.choice([3, 4])]), triple, triple], planes
    bars = ["pad", [[24, 25], [0, 0], [0, 0]], "constant", 7]
    boxed = ["view", ["multiply", real(A), 0.004], bars, ["permute", [2, 0, 1]]]
    yield "letterbox", [("uint8", [*plane(size() / 3), 3])], ["cast", boxed, "float16"]
    levels = ["rint", ["add", ["multiply", A, 1.25], -20]]
    pixels = ["cast", ["view", levels, ["permute", [1, 2, 0]]], "uint8"]
    yield "to-pixels", [("float32", [3, *plane(size() / 3)])], pixels
    h, w = plane(size() / 3)
    mixed = ["add", real(A), ["multiply", ["subtract", real(B), real(A)], ["multiply", real(C), 0.00390625]]]
    yield "blend", [("uint8", [h, w, 3]), ("uint8", [h, w, 3]), ("uint8", [h, w, 1])], ["cast", mixed, "uint8"]
    depth = draw.choice([24, 64, 96])
    relu = ["view", ["maximum", ["subtract", A, B], 0], ["permute", [1, 2, 0]]]
    yield "bias-relu", [("float32", [depth, *plane(size() / depth)]), ("float32", [depth, 1, 1])], relu
    h, w = plane(size())
    yield "add-transposed", [("float32", [h, w]), ("float32", [w, h])], ["add", A, ["view", B, ["permute", [1, 0]]]]
    edged = ["view", A, ["pad", [[1, 1], [1, 1]], "edge"]]
    around = [part(edged, text) for text in (":-2, 1:-1", "2:, 1:-1", "1:-1, :-2", "1:-1, 2:")]
    total = ["add", ["add", *around[:2]], ["add", *around[2:]]]
    yield "stencil", [(draw.choice(["float32", "float64"]), plane(size()))], ["subtract", total, ["multiply", A, 4]]
    heads, depth = draw.choice([8, 32]), draw.choice([32, 64])
    tokens = max(1, size() // heads // depth // 2)
    turned = ["add", ["multiply", A, B], ["multiply", ["view", A, ["flip", [2]]], C]]
    yield "rotary", [("float32", [tokens, heads, 2, depth])] + [("float32", [tokens, 1, 2, depth])] * 2, turned
    n = plane(size() / 8)[0]
    masked = ["where", ["less_equal", B, C], ["multiply", A, 0.125], -30000]
    yield "mask-scores", [("float32", [8, n, n]), ("int32", [n]), ("int32", [n, 1])], masked
    rows, width = rows_of(1408, 4864, 11008)
    gate, up = (real(part(A, f":, {k}")) for k in (0, 1))
    silu = ["divide", gate, ["add", ["exp", ["multiply", gate, -0.03125]], 1]]
    yield "gate", [("bfloat16", [rows, 2, width])], ["cast", ["multiply", silu, up], "bfloat16"]
    h, w = (n // 128 for n in plane(size(), 128))
    blocks = [(draw.choice(["int8", "float8_e4m3fn"]), [h, 128, w, 128]), ("float32", [h, 1, w, 1])]
    yield "block-scales", blocks, ["cast", ["multiply", real(A), B], "bfloat16"]
    yield "sum-of-squares", [(half, rows_of(384, 896, 4096))], ["sum", ["multiply", real(A), real(A)], [1]]
    rows, width = rows_of(1000, 32000, 128256)
    powers = ["exp", ["multiply", ["subtract", A, B], 0.03125]]
    yield "sum-of-powers", [("float32", [rows, width]), ("float32", [rows, 1])], ["sum", powers, [1]]
    rows, width = rows_of(24, 128, 768)
    gap = ["subtract", A, B]
    yield "distances", [("float32", [rows, width]), ("float32", [width])], ["sum", ["multiply", gap, gap], [1]]
    yield "best-token", [("float32", rows_of(1000, 32000, 128256))], ["argmax", A, [1]]
    classes = draw.choice([2, 21, 80])
    yield "best-class", [("float32", [classes, *plane(size() / classes)])], ["argmax", A, [0]]
    yield "channel-variance", [("uint8", [*plane(size() / 3), 3])], ["var", real(A), [0, 1]]


def pictures() -> Iterator[tuple[str, dict[str, Any]]]:
    for name, height, width, side in ("photo", 1500, 2000, 224), ("frame", 1080, 1920, 640), ("small", 375, 500, 448):
        for suffix, antialias in ("", False), ("-smooth", True):
            h, w = height + draw.randint(-40, 40), width + draw.randint(-40, 40)
            yield name + suffix, {"shape": [h, w, 3], "size": [side * h // w, side], "antialias": antialias}


def quantised() -> list[tuple[str, dict[str, Any]]]:
    """Puts the stream back afterwards, so that these have no effect on the later rounds."""
    state = draw.getstate()
    formats = "Q4_0", "Q5_1", "Q8_0", "Q2_K", "Q3_K", "Q4_K", "Q5_K", "Q6_K", "IQ4_XS", "MXFP4"
    drawn = [(f.lower().replace("_", "-"), {"format": f, "shape": rows_of(1024, 4096, 14336)}) for f in formats]
    draw.setstate(state)
    return drawn


if __name__ == "__main__":
    rounds, *seeds = map(int, sys.argv[1:])
    for seed in seeds:
        draw.seed(seed)
        for turn in range(rounds):
            for name, given, expression in jobs():
                inputs = [{"dtype": dtype, "shape": shape} for dtype, shape in given]
                line = {"id": f"{name}-{seed}-{turn}", "op": "compute", "inputs": inputs, "expression": expression}
                print(json.dumps(line))
            for name, fields in pictures():
                print(json.dumps({"id": f"{name}-{seed}-{turn}", "op": "preprocess"} | fields))
            for name, fields in quantised():
                print(json.dumps({"id": f"{name}-{seed}-{turn}", "op": "dequantize"} | fields))
