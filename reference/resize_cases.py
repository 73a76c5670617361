"""Writes the answers of PyTorch and OpenCV for resizes. Usage: resize_cases.py > resizes.jsonl

Element i of a source is i * i * 7 % 251, in the shape [height, width, 3].
Every `every`-th element of a result is listed.
"""

import json
import random

import cv2
import numpy as np
import torch

MODES = {
    "nearest": ("nearest-exact", False),
    "bilinear": ("bilinear", True),
    "bicubic": ("bicubic", True),
    "bilinear_aliased": ("bilinear", False),
    "bicubic_aliased": ("bicubic", False),
}


def resized(source: np.ndarray, name: str, size: list[int]) -> np.ndarray:
    if name == "area":
        return np.asarray(cv2.resize(source, (size[1], size[0]), interpolation=cv2.INTER_AREA))
    mode, antialias = MODES[name]
    planes = torch.from_numpy(source).permute(2, 0, 1)[None].contiguous()
    result = torch.nn.functional.interpolate(planes, size, mode=mode, antialias=antialias)
    return np.asarray(result[0].permute(1, 2, 0))


def main() -> None:
    draw = random.Random(0)
    for number, name in enumerate([*MODES, "area"] * 20 + [*MODES] * 2):
        shape = [draw.choice([1, 2, 5, draw.randint(6, 60), draw.randint(60, 300)]) for _ in range(2)]
        if number >= 120:
            shape = [2, draw.randint(4000, 30000)]  # Here the rounding of the centres shows.
        size = [draw.randint(1, n if name == "area" else 3 * n) for n in shape]
        if size[1] == 1 and MODES.get(name, ("", False))[1]:
            continue  # PyTorch's antialiasing misreads a result of one column
        source = (np.arange(shape[0] * shape[1] * 3) ** 2 * 7 % 251).astype(np.float32).reshape(*shape, 3)
        result = resized(source, name, size).ravel()
        every = result.size // 40 + 1
        values = [round(float(value), 3) for value in result[::every]]
        print(json.dumps({"filter": name, "shape": shape, "size": size, "every": every, "values": values}))


if __name__ == "__main__":
    main()
