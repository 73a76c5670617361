"""Draws workloads from the jobs that people do with views. Usage: everyday.py ROUNDS SEED... > workloads.jsonl

A round holds one workload of each family. Types, extents and sizes (32 KiB to 32 MiB) come from the seed.
All families draw from one stream, so a change to one of them changes what every seed means.
"""

import json
import math
import random
import sys
from collections.abc import Callable
from typing import Any

Workload = dict[str, Any]
WIDTH = {"uint8": 1, "int16": 2, "float16": 2, "bfloat16": 2, "float32": 4, "float64": 8}
draw = random.Random()
families: list[Callable[[], Workload]] = []


def family(make: Callable[[], Workload]) -> Callable[[], Workload]:
    families.append(make)
    return make


def elements(dtype: str) -> int:
    return int(2 ** draw.uniform(15, 25)) // WIDTH[dtype]


def plane(count: float, multiple: int = 1) -> list[int]:
    """Two extents of about this product."""
    rows = max(12, round(math.sqrt(count * draw.uniform(0.5, 1.5))))
    return [max(2, n // multiple) * multiple for n in (rows, max(12, round(count / rows)))]


def image(shrink: float = 1, multiple: int = 1, channels: tuple[int, ...] = (1, 3, 3, 4)) -> tuple[str, list[int]]:
    dtype, depth = draw.choice(["uint8", "uint8", "int16", "float32"]), draw.choice(channels)
    return dtype, [*plane(elements(dtype) / depth / shrink, multiple), depth]


def copy(dtype: str, shape: list[int], *steps: list[Any], **more: Any) -> Workload:
    return {"dtype": dtype, "shape": shape, "op": "copy", "steps": list(steps)} | more


@family
def rotate() -> Workload:
    return copy(*image(), ["flip", [draw.choice([0, 1])]], ["permute", [1, 0, 2]])


@family
def turn_over() -> Workload:
    return copy(*image(), ["flip", draw.choice([[1], [0, 1], [1, 2]])])


@family
def thumbnail() -> Workload:
    step = draw.choice([2, 3, 4, 5])
    return copy(*image(), ["slice", f"::{step}, ::{step}"])


@family
def enlarge() -> Workload:
    k = draw.choice([2, 3, 4])
    dtype, (h, w, c) = image(k * k)
    return copy(dtype, [h, 1, w, 1, c], ["broadcast", [h, k, w, k, c]])


@family
def border() -> Workload:
    k, mode = draw.choice([1, 2, 3, 8]), draw.choice(["constant", "edge", "reflect", "wrap"])
    return copy(*image(), ["pad", [[k, k], [k, k], [0, 0]], mode, *([0] if mode == "constant" else [])])


@family
def drop_alpha() -> Workload:
    return copy(*image(channels=(4,)), ["slice", draw.choice(["..., :3", "..., 1:", "..., 2::-1"])])


@family
def paste_channels() -> Workload:
    dtype, shape = image(channels=(4, 6))
    return copy(dtype, shape, ["slice", draw.choice(["..., :3", "..., 1:3"])], op="write")


@family
def model_input() -> Workload:
    depth = draw.choice([3, 4])
    shape = [*plane(elements("float32") / 3), depth]
    crop = ["slice", f"2:-1, 3:-2, {draw.choice([':3', '2::-1'])}"]
    return copy("uint8", shape, crop, ["permute", [2, 0, 1]], to=draw.choice(["float32", "float16", "bfloat16"]))


@family
def model_output() -> Workload:
    shape = [draw.choice([3, 4]), *plane(elements("float32") / 3)]
    return copy(draw.choice(["float32", "float16"]), shape, ["permute", [1, 2, 0]], to="uint8")


def im2col(first: int) -> Workload:
    dtype = draw.choice(["float32", "float32", "bfloat16", "uint8"])
    size, stride, dilation = draw.choice([(3, 1, 1), (3, 2, 1), (3, 1, 2), (5, 1, 1), (5, 2, 1), (7, 2, 1)])
    depth, k = draw.choice([3, 16, 48]), size // 2 * dilation
    h, w = plane(elements(dtype) * stride**2 / size**2 / depth)
    shape, widths = ([depth, h, w], [[0, 0], [k, k], [k, k]]) if first else ([h, w, depth], [[k, k], [k, k], [0, 0]])
    windows = [["windows", first + axis, size, stride, dilation] for axis in (0, 1)]
    order = [0, 3, 4, 1, 2] if first else [0, 1, 3, 4, 2]
    return copy(dtype, shape, ["pad", widths, "constant", 0], *windows, ["permute", order])


@family
def im2col_planes() -> Workload:
    return im2col(1)


@family
def im2col_pixels() -> Workload:
    return im2col(0)


@family
def patches() -> Workload:
    p = draw.choice([2, 4, 7, 14, 16])
    dtype, (h, w, c) = image(multiple=p)
    return copy(dtype, [h // p, p, w // p, p, c], ["permute", draw.choice([[0, 2, 1, 3, 4], [0, 2, 4, 1, 3]])])


@family
def channel_blocks() -> Workload:
    dtype, block, groups = draw.choice(["float32", "bfloat16", "uint8"]), draw.choice([4, 8, 16]), draw.randint(2, 6)
    h, w = plane(elements(dtype) / block / groups)
    if draw.random() < 0.5:
        return copy(dtype, [groups, block, h, w], ["permute", [0, 2, 3, 1]])
    return copy(dtype, [groups, h, w, block], ["permute", [0, 3, 1, 2]])


@family
def pack_weights() -> Workload:
    dtype, pair = draw.choice([("bfloat16", 2), ("uint8", 4), ("float32", 1)])
    panel = draw.choice([6, 12, 16, 32])
    k, n = plane(elements(dtype), 96)
    return copy(dtype, [n // panel, panel, k // pair, pair], ["permute", [0, 2, 1, 3]])


@family
def attention() -> Workload:
    dtype, heads, depth = draw.choice(["float32", "bfloat16"]), draw.choice([4, 12, 32]), draw.choice([40, 64, 128])
    tokens = max(2, elements(dtype) // heads // depth)
    return copy(dtype, [tokens, 3, heads, depth], ["slice", ":, 1"], ["permute", draw.choice([[1, 0, 2], [1, 2, 0]])])


@family
def rotary_pairs() -> Workload:
    dtype, half = draw.choice(["float32", "bfloat16"]), draw.choice([20, 32, 64])
    step = draw.choice([["permute", [0, 2, 1]], ["flip", [2]]])
    return copy(dtype, [elements(dtype) // half // 2, half, 2], step)


@family
def detections() -> Workload:
    fields = draw.choice([5, 7, 12, 21, 85])
    shape = [fields, elements("float32") // fields]
    return copy("float32", shape[:: draw.choice([1, -1])], ["permute", [1, 0]])


@family
def audio_channels() -> Workload:
    channels = draw.choice([2, 5, 6, 8])
    return copy("int16", [elements("float32") // channels, channels], ["permute", [1, 0]], to="float32")


@family
def audio_frames() -> Workload:
    size, hop = draw.choice([(400, 160), (1024, 256), (12, 1), (5, 1)])
    return copy("float32", [elements("float32") * hop // size + size], ["windows", 0, size, hop, 1])


@family
def volume() -> Workload:
    dtype = draw.choice(["uint8", "int16", "float32", "float64"])
    side = round(elements(dtype) ** (1 / 3))
    shape = [round(side * draw.uniform(0.7, 1.4)) for _ in range(3)]
    return copy(
        dtype, shape, ["flip", [draw.randrange(3)]], ["permute", draw.choice([[2, 1, 0], [1, 2, 0], [0, 2, 1]])]
    )


@family
def centre_spectrum() -> Workload:
    dtype = draw.choice(["float32", "float64"])
    h, w = plane(elements(dtype))
    return copy(dtype, [h, w], ["roll", 0, h // 2], ["roll", 1, w // 2], ["permute", draw.choice([[0, 1], [1, 0]])])


@family
def contraction() -> Workload:
    dtype, rank = draw.choice(["float32", "float64"]), draw.randint(4, 9)
    side = elements(dtype) ** (1 / rank)
    order = list(range(rank))
    while order == sorted(order):
        draw.shuffle(order)
    return copy(dtype, [max(2, round(side * draw.uniform(0.7, 1.35))) for _ in order], ["permute", order])


@family
def table_columns() -> Workload:
    dtype, columns = draw.choice(["float32", "float64"]), draw.choice([9, 20, 54])
    chosen = draw.sample(range(columns), columns // 3)
    return copy(dtype, [elements(dtype) // columns, columns], ["take", 1, chosen])


@family
def lookup() -> Workload:
    dtype, length = draw.choice(["uint8", "bfloat16", "float32"]), draw.choice([1, 3, 7, 16, 50, 384])
    rows = draw.choice([256, 5000, 100000])
    return {
        "dtype": dtype,
        "shape": [rows, length],
        "op": "take",
        "axis": 0,
        "count": elements(dtype) // length // 4 + 9,
    }


@family
def segment_sums() -> Workload:
    length = draw.choice([2, 3, 10, 64, 300])
    count = elements("float32") // length // 2 + 9
    return {"dtype": "float32", "shape": [count // 8 + 2, length], "op": "add", "axis": 0, "count": count}


if __name__ == "__main__":
    rounds, *seeds = map(int, sys.argv[1:])
    for seed in seeds:
        draw.seed(seed)
        for turn in range(rounds):
            for make in families:
                print(json.dumps({"id": f"{make.__name__.replace('_', '-')}-{seed}-{turn}"} | make()))
