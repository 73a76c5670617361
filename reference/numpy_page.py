"""Runs the NumPy and PyTorch forms in the tables of docs/numpy.md, checks that they agree, and writes their results.

Each line of the output has the two forms and the result, with tabs between. NumpyPageTest expects that result of Weft's
form. Where Weft's form ends with a semicolon, the result is whatever the form has changed.

Usage: numpy_page.py docs/numpy.md tools/cli/src/test/resources/dev/weft/cli/numpy-page.tsv
"""

import array
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import einops
import numpy as np
import safetensors.numpy
import safetensors.torch
import torch
from numpy.lib.stride_tricks import as_strided, sliding_window_view

ROW = re.compile(r"^\| `(.+?)` \| (?:`(.+?)` )?\| `(.+)` \|$", re.MULTILINE)


def tensors() -> dict[str, Any]:
    """The same as in NumpyPageTest."""
    x = (np.arange(24) * 7 % 24 - 9).astype(np.float32).reshape(2, 3, 4)
    return {
        "a": x[0].copy(),
        "b": x[1].copy(),
        "out": np.zeros((3, 4), np.float32),
        "row": np.array([1, 2, 4, 8], np.float32),
        "x": x,
        "mask": np.array([1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 0], bool).reshape(3, 4),
        "indices": np.array([2, 0, 2]),
        "order": np.array([3, 0, 1, 2, 1, 3, 2, 0, 2, 1, 0, 3]).reshape(3, 4),
    }


def text(value: Any) -> str:
    if isinstance(value, torch.Tensor):
        return text(value.numpy())
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{list(value.shape)} {text(value.astype(float).ravel().tolist())}"
    if isinstance(value, list | tuple):
        return f"({', '.join(map(text, value))})"
    if isinstance(value, np.dtype | torch.dtype | bool):
        return str(value).removeprefix("torch.").lower()
    return f"{value:.4f}".rstrip("0").rstrip(".")


def state(scope: dict[str, Any]) -> dict[str, str]:
    with np.load(scope["npz"]) as npz:
        files = {
            "npy": np.load(scope["npy"]),
            "npz": npz["w"],
            "model": safetensors.numpy.load_file(scope["model"])["w"],
        }
    return {name: text(value) for name, value in ({name: scope[name] for name in ("a", "out", "mask")} | files).items()}


def result(form: str, in_torch: bool, is_statement: bool, folder: Path) -> str:
    scope = tensors()
    paths = {"npy": folder / "b.npy", "npz": folder / "b.npz", "model": folder / "b.safetensors"}
    np.save(paths["npy"], scope["b"])
    np.savez(paths["npz"], w=scope["b"])
    safetensors.numpy.save_file({"w": scope["b"]}, paths["model"])
    floats = array.array("f", scope["a"].ravel())

    if in_torch:
        scope = {name: torch.from_numpy(value) for name, value in scope.items()}
    files = safetensors.torch if in_torch else safetensors.numpy
    functions = [as_strided, sliding_window_view, einops.rearrange, files.load_file, files.save_file]
    scope |= paths | {"floats": floats, "np": np, "torch": torch, "F": torch.nn.functional}
    scope |= {function.__name__: function for function in functions}

    if not is_statement:
        return text(eval(form, scope))
    before = state(scope)
    exec(form, scope)
    return "; ".join(f"{name} = {value}" for name, value in sorted(state(scope).items()) if value != before[name])


def main(page: Path, out: Path) -> None:
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        for numpy_form, torch_form, weft_form in ROW.findall(page.read_text()):
            is_statement = weft_form.endswith(";")
            expected = result(numpy_form, False, is_statement, Path(folder))
            if not expected:
                sys.exit(f"{numpy_form} changes nothing")
            if torch_form and (other := result(torch_form, True, is_statement, Path(folder))) != expected:
                sys.exit(f"{numpy_form} gives {expected}, but {torch_form} gives {other}")
            lines.append(f"{numpy_form}\t{torch_form}\t{expected}\n")
    out.write_text("".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
