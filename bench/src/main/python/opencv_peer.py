"""OpenCV's forms, for a preprocess and for the copies that are one of its functions on images."""

import cv2
import numpy as np
import steps
from operands import DEVIATION, MEAN, Forms, Operands, Run, returning

CARRIERS = {1: np.uint8, 2: np.uint16, 4: np.float32}
BORDERS = {
    "constant": cv2.BORDER_CONSTANT,
    "edge": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT_101,
    "symmetric": cv2.BORDER_REFLECT,
    "wrap": cv2.BORDER_WRAP,
}
COLOURS = {"..., :3": cv2.COLOR_BGRA2BGR, "..., 2::-1": cv2.COLOR_BGRA2RGB, "..., ::-1": cv2.COLOR_BGR2RGB}


def use_threads(count: int) -> None:
    cv2.setNumThreads(count)


def preprocessed(o: Operands) -> Run:
    height, width = o.size
    if o.antialias and (height < o.tensor.shape[0] or width < o.tensor.shape[1]):
        raise NotImplementedError("its bilinear resize does not antialias")
    resized, result = np.zeros((height, width, 3), np.uint8), np.zeros((3, height, width), o.to)
    channels = [np.zeros((height, width), np.uint8) for _ in range(3)]
    planes = list(zip(channels, (1 / DEVIATION).tolist(), (-MEAN / DEVIATION).tolist(), result, strict=True))

    def work() -> None:
        cv2.split(cv2.resize(o.tensor, (width, height), resized, interpolation=cv2.INTER_LINEAR), channels)
        # Python has no convertTo, and this also scales, shifts and casts in one pass.
        for channel, scale, shift, plane in planes:
            cv2.addWeighted(channel, scale, channel, 0, shift, plane, cv2.CV_32F)

    return returning(result, work)


def forms(o: Operands) -> Forms:
    if o.op == "preprocess":
        yield "resize, split, addWeighted", preprocessed(o)
    if o.op != "copy" or o.to != o.tensor.dtype or o.to.itemsize not in CARRIERS:
        return
    a = o.tensor.view(CARRIERS[o.to.itemsize])
    out = np.zeros(steps.apply(o.tensor, o.steps).shape, a.dtype)
    match a.shape, o.steps:
        case [_, _], [["permute", [1, 0]]]:
            yield "transpose", lambda: cv2.transpose(a, out)
        case [_, _, 1 | 2 | 3 | 4], [["flip", [0 | 1 as axis]], ["permute", [1, 0, 2]]]:
            turn = cv2.ROTATE_90_COUNTERCLOCKWISE if axis else cv2.ROTATE_90_CLOCKWISE
            yield "rotate", lambda: cv2.rotate(a, turn, out)
        case [_, _, 1 | 2 | 3 | 4], [["flip", [1] | [0, 1] as axes]]:
            code = 1 if axes == [1] else -1
            yield "flip", lambda: cv2.flip(a, code, out)
        case [_, _, 1 | 2 | 3 | 4], [["pad", [[top, bottom], [left, right], [0, 0]], mode, *fill]]:
            value = np.full(4, fill[0] if fill else 0, o.to).view(a.dtype).tolist()
            yield "copyMakeBorder", lambda: cv2.copyMakeBorder(a, top, bottom, left, right, BORDERS[mode], out, value)
        case [_, _, 3 | 4], [["slice", text]] if text in COLOURS and out.shape[2] == 3:
            yield "cvtColor", lambda: cv2.cvtColor(a, COLOURS[text], out)
        case [_, _, 3], [["flip", [2]]]:
            yield "cvtColor", lambda: cv2.cvtColor(a, cv2.COLOR_BGR2RGB, out)
        case [_, _, 2 | 3 | 4], [["permute", [2, 0, 1]]]:
            outputs = list(out)
            yield "split", returning(out, lambda: cv2.split(a, outputs))
        case [2 | 3 | 4, _, _], [["permute", [1, 2, 0]]]:
            planes = list(a)
            yield "merge", lambda: cv2.merge(planes, out)
        case [h, 1, w, 1, c], [["broadcast", [_, down, _, across, _]]]:
            size = (w * across, h * down)
            small, large = a.reshape(h, w, c), out.reshape(h * down, w * across, c)
            yield "resize", lambda: cv2.resize(small, size, large, interpolation=cv2.INTER_NEAREST_EXACT)
