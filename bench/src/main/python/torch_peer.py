"""PyTorch's forms of each operation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import steps
import torch
from operands import DEVIATION, MEAN, Forms, Operands, Run, returning

PAD_MODES = {"constant": "constant", "reflect": "reflect", "edge": "replicate", "wrap": "circular"}


def use_threads(count: int) -> None:
    torch.set_num_threads(count)


def for_numpy(result: Any) -> Any:
    """A tensor as its bytes, since NumPy cannot read every type of PyTorch's. Any other result stays as it is."""
    return result.contiguous().reshape(-1).view(torch.uint8) if isinstance(result, torch.Tensor) else result


def shared(a: Any) -> Any:
    """A tensor in NumPy's memory, which lies on huge pages."""
    if a is None or a.dtype.isbuiltin == 1:
        return a if a is None else torch.from_numpy(a)
    return torch.from_numpy(a.view(f"int{8 * a.itemsize}")).view(getattr(torch, a.dtype.name))


def sliced(t: torch.Tensor, text: str) -> torch.Tensor:
    """PyTorch has no negative steps: read the same elements forward, then flip."""
    items = steps.parse_slice(text)
    skipped = t.dim() - sum(item is not None and item is not ... for item in items)
    forward, backward, source, result = [], [], 0, 0
    for item in items:
        if isinstance(item, slice) and (item.step or 1) < 0:
            ascending = range(t.shape[source])[item][::-1]
            item = slice(ascending.start, ascending.stop, ascending.step)
            backward.append(result)
        forward.append(item)
        source += skipped if item is ... else item is not None
        result += skipped if item is ... else not isinstance(item, int)
    t = t[tuple(forward)]
    return t.flip(backward) if backward else t


def padded(t: torch.Tensor, widths: Sequence[Sequence[int]], mode: str, fill: float = 0) -> torch.Tensor:
    if mode not in PAD_MODES:
        raise NotImplementedError(f"it has no {mode} pad")
    first = next((axis for axis, pair in enumerate(widths) if any(pair)), len(widths) - 1)
    flat = [width for pair in reversed(widths[first:]) for width in pair]
    if mode == "constant":
        return torch.nn.functional.pad(t, flat, value=fill)
    batch = torch.nn.functional.pad(t.reshape(-1, *t.shape[first:]), flat, PAD_MODES[mode])
    return batch.reshape(*t.shape[:first], *batch.shape[1:])


def view(t: torch.Tensor, chain: Sequence[Sequence[Any]]) -> torch.Tensor:
    for step in chain:
        match step:
            case ["slice", text]:
                t = sliced(t, text)
            case ["broadcast", shape]:
                t = t.expand(shape)
            case ["roll", axis, shift]:
                t = t.roll(shift, axis)
            case ["take", axis, indices]:
                extent = t.shape[axis]
                t = t.index_select(axis, torch.tensor([index % extent for index in indices], dtype=torch.int64))
            case ["windows", axis, size, stride, dilation]:
                t = t.unfold(axis, (size - 1) * dilation + 1, stride)
                t = t[..., ::dilation] if dilation > 1 else t
            case ["pad", *arguments]:
                t = padded(t, *arguments)
            case ["tile", sizes, fill]:
                widths = [(0, -extent % size) for extent, size in zip(t.shape, sizes, strict=True)]
                t = padded(t, widths, "constant", fill) if any(map(any, widths)) else t
                for axis, size in enumerate(sizes):
                    t = t.unfold(axis, size, size)
            case [name, *arguments]:
                t = getattr(t, name)(*arguments)
    return t


def aliases(a: torch.Tensor, b: torch.Tensor) -> bool:
    return a.untyped_storage().data_ptr() == b.untyped_storage().data_ptr()


def preprocessed(o: Operands) -> Run:
    """The pixels stay uint8 with their channels last, for which PyTorch has its fastest resize."""
    pixels, result = shared(o.tensor).permute(2, 0, 1)[None], np.zeros((3, *o.size), o.to)
    planes, mean, deviation = shared(result), shared(MEAN).view(3, 1, 1), shared(DEVIATION).view(3, 1, 1)

    def work() -> None:
        resized = torch.nn.functional.interpolate(pixels, o.size, mode="bilinear", antialias=o.antialias)
        planes.copy_(resized[0]).sub_(mean).div_(deviation)

    return returning(result, work)


def forms(o: Operands) -> Forms:
    t, at, values = shared(o.tensor if o.values is None else o.tensor.copy()), shared(o.at), shared(o.values)
    match o.op:
        case "copy":
            first = view(t, o.steps)
            out = shared(np.zeros(first.shape, o.to))
            if first.is_contiguous() and first.dtype == out.dtype and not aliases(first, t):
                yield "new tensor", lambda: view(t, o.steps)
            else:
                yield "copy_", lambda: out.copy_(view(t, o.steps))
        case "write":
            if not aliases(view(t, o.steps), t):
                raise NotImplementedError("these steps make a copy, not a view")
            yield "copy_", returning(t, lambda: view(t, o.steps).copy_(values))
        case "take":
            out = shared(np.take(o.tensor, o.at, o.axis))
            yield "index_select", lambda: torch.index_select(t, o.axis, at, out=out)
            if o.axis == t.dim() - 1:
                yield "gather", lambda: torch.gather(t, o.axis, at.expand(out.shape), out=out)
        case "put":
            yield "index_copy_", lambda: t.index_copy_(o.axis, at, values)
        case "add":
            yield "index_add_", lambda: t.index_add_(o.axis, at, values)
            other = shared(o.tensor.copy())
            each = at.reshape(-1, *[1] * (t.dim() - 1 - o.axis)).expand(values.shape)
            yield "scatter_add_", lambda: other.scatter_add_(o.axis, each, values)
        case "select":
            yield "masked_select", lambda: torch.masked_select(t, at)
        case "preprocess":
            yield "interpolate", preprocessed(o)
