"""Runs the NumPy and PyTorch forms in the tables of docs/numpy.md, checks that they agree, and writes their results.

Each line of the output has the two forms and a result for each of the VARIANTS, with tabs between. NumpyPageTest
expects those results of Weft's form. Where that ends with a semicolon, the result is whatever the form has changed.
All results but the plain one are NumPy's alone, and are "refused" if it raises.

Usage: numpy_page.py docs/numpy.md tools/cli/src/test/resources/dev/weft/cli/numpy-page.tsv
"""

import array
import re
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import einops
import numpy as np
import safetensors.numpy
import safetensors.torch
import torch
from numpy.lib.stride_tricks import as_strided, sliding_window_view

ROW = re.compile(r"^\| `(.+?)` \| (?:`(.+?)` )?\| `(.+)` \|$", re.MULTILINE)

# The rows, the columns and the type of the floats.
VARIANTS = {
    "plain": (3, 4, "float32"),
    "empty": (0, 4, "float32"),
    "column": (3, 1, "float32"),
    "half": (3, 4, "float16"),
}


def tensors(variant: str) -> dict[str, Any]:
    """The same as in NumpyPageTest."""
    rows, columns, dtype = VARIANTS[variant]
    x = (np.arange(24) * 7 % 24 - 9).reshape(2, 3, 4)[:, :rows, :columns].astype(dtype)
    return {
        "a": x[0].copy(),
        "b": x[1].copy(),
        "out": np.zeros((rows, columns), dtype),
        "row": np.array([1, 2, 4, 8], dtype)[:columns],
        "x": x,
        "mask": np.array([1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 0], bool).reshape(3, 4)[:rows, :columns].copy(),
        "indices": np.array([2, 0, 2])[:rows],
        "order": np.array([3, 0, 1, 2, 1, 3, 2, 0, 2, 1, 0, 3]).reshape(3, 4)[:rows, :columns] % columns,
    }


def text(value: Any, in_halves: bool) -> str:
    """Weft computes on float16 in float32, so with in_halves a float32 is rounded to float16."""
    if isinstance(value, torch.Tensor):
        return text(value.numpy(), in_halves)
    if isinstance(value, np.ndarray):
        if in_halves and value.dtype == np.float32:
            value = value.astype(np.float16)
        return f"{value.dtype}{list(value.shape)} {text(value.astype(float).ravel().tolist(), in_halves)}"
    if isinstance(value, list | tuple):
        return f"({', '.join(text(each, in_halves) for each in value)})"
    if isinstance(value, np.dtype | torch.dtype | bool):
        return str(value).removeprefix("torch.").lower()
    return f"{value:z.4f}".rstrip("0").rstrip(".")


def state(scope: dict[str, Any], in_halves: bool) -> dict[str, str]:
    with np.load(scope["npz"]) as npz:
        files = {
            "npy": np.load(scope["npy"]),
            "npz": npz["w"],
            "model": safetensors.numpy.load_file(scope["model"])["w"],
        }
    written = {name: scope[name] for name in ("a", "out", "mask", "order")} | files
    return {name: text(value, in_halves) for name, value in written.items()}


def result(form: str, in_torch: bool, is_statement: bool, folder: Path, variant: str = "plain") -> str:
    scope = tensors(variant)
    in_halves = variant == "half"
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

    before = state(scope, in_halves)
    try:
        if not is_statement:
            return text(eval(form, scope), in_halves)
        exec(form, scope)
    except (ValueError, IndexError, einops.EinopsError):
        if variant == "plain":
            raise
        return "refused"
    after = state(scope, in_halves)
    return "; ".join(f"{name} = {value}" for name, value in sorted(after.items()) if value != before[name]) or "nothing"


def main(page: Path, out: Path) -> None:
    warnings.simplefilter("ignore", RuntimeWarning)  # Some forms give NaN on purpose.
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        for numpy_form, torch_form, weft_form in ROW.findall(page.read_text()):
            is_statement = weft_form.endswith(";")
            expected = result(numpy_form, False, is_statement, Path(folder))
            if expected == "nothing":
                sys.exit(f"{numpy_form} changes nothing")
            if torch_form and (other := result(torch_form, True, is_statement, Path(folder))) != expected:
                sys.exit(f"{numpy_form} gives {expected}, but {torch_form} gives {other}")
            results = [result(numpy_form, False, is_statement, Path(folder), variant) for variant in VARIANTS]
            lines.append("\t".join([numpy_form, torch_form, *results]) + "\n")
    out.write_text("".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
