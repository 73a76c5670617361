"""Writes the GGUF files of the tests, and ggml's values for them. Usage: gguf_cases.py FOLDER

It needs the gguf package, and llama.cpp's programs and libggml-base.so under the prefix of this Python.

    quantised.gguf         a tiny model that went through llama-quantize, with a tensor of each type
    quantised.npz          each of its tensors as float32, from ggml's own functions
    split-*.gguf           a few of those tensors, from llama-gguf-split; the first part has no tensor
    swapped.gguf           the same few, made big-endian by the package's gguf_convert_endian
    little.gguf, big.gguf  each plain type and each kind of metadata, from the package's writer
    types.txt              the number, name, block size and block bytes of each type that this ggml has
"""

import ctypes
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import gguf
import numpy as np

PREFIX = Path(sys.prefix)
GGML = ctypes.CDLL(str(PREFIX / "lib/libggml-base.so"))
GGML.ggml_type_name.restype = ctypes.c_char_p
GGML.gguf_get_tensor_name.restype = ctypes.c_char_p
GGML.gguf_init_from_file.restype = ctypes.c_void_p
GGML_TYPES = 41

DECODED = ["q4_0", "q4_1", "q5_0", "q5_1", "q8_0", "q2_K", "q3_K", "q4_K", "q5_K", "q6_K", "iq4_nl", "iq4_xs", "mxfp4"]
TYPES = [*DECODED, "tq2_0", "f16", "bf16"]
SWAPPABLE = {"q8_0", "q4_K", "q6_K", "f32"}
ROW = 512


class InitParams(ctypes.Structure):
    _fields_ = (("no_alloc", ctypes.c_bool), ("context", ctypes.c_void_p))


class Stored(NamedTuple):
    name: str
    type: str
    rows: np.ndarray


def run(program: str, *arguments: object, answer: str = "") -> None:
    command = [str(PREFIX / "bin" / program), *map(str, arguments)]
    subprocess.run(command, check=True, input=answer, text=True, stdout=subprocess.DEVNULL)


def finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def write_quantised(path: Path, scratch: Path) -> None:
    random = np.random.default_rng(1)
    writer = gguf.GGUFWriter(scratch / "whole.gguf", "llama")
    writer.add_context_length(16)
    writer.add_embedding_length(ROW)
    writer.add_block_count(len(TYPES))
    writer.add_feed_forward_length(3)
    writer.add_head_count(4)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_token_list(["<s>", "a", "naïve", "日本"])
    writer.add_tensor("token_embd.weight", random.standard_normal((4, ROW), np.float32))
    writer.add_tensor("output_norm.weight", random.standard_normal(ROW, np.float32))
    options = ["--token-embedding-type", "q4_K"]
    for layer, name in enumerate(TYPES):
        writer.add_tensor(f"blk.{layer}.ffn_up.weight", random.standard_normal((3, ROW), np.float32))
        options += ["--tensor-type", rf"blk\.{layer}\.ffn_up={name}"]
    finish(writer)
    run("llama-quantize", *options, scratch / "whole.gguf", path, "Q8_0", 1)


def read_with_ggml(path: Path) -> list[Stored]:
    """The package's reader refuses a file that has MXFP4."""
    context = ctypes.c_void_p(GGML.gguf_init_from_file(bytes(path), InitParams(True, None)))
    data = path.read_bytes()[GGML.gguf_get_data_offset(context) :]
    tensors = []
    for index in map(ctypes.c_int64, range(GGML.gguf_get_n_tensors(context))):
        name = GGML.gguf_get_tensor_name(context, index).decode()
        number = GGML.gguf_get_tensor_type(context, index)
        start = GGML.gguf_get_tensor_offset(context, index)
        stored = np.frombuffer(data, np.uint8, GGML.gguf_get_tensor_size(context, index), start)
        rows = stored.reshape(-1, GGML.ggml_row_size(number, ctypes.c_int64(ROW)))
        tensors.append(Stored(name, GGML.ggml_type_name(number).decode(), rows[0] if len(rows) == 1 else rows))
    return tensors


def values_of(tensor: Stored) -> np.ndarray:
    if tensor.type == "f32":
        return tensor.rows.view(np.float32)
    plain = {"f16": "ggml_fp16_to_fp32_row", "bf16": "ggml_bf16_to_fp32_row"}
    decode = getattr(GGML, plain.get(tensor.type, f"dequantize_row_{tensor.type}"))
    values = np.empty((*tensor.rows.shape[:-1], ROW), np.float32)
    decode(tensor.rows.tobytes(), ctypes.c_void_p(values.ctypes.data), ctypes.c_int64(values.size))
    if tensor.type != "mxfp4":
        theirs = gguf.dequantize(tensor.rows, gguf.GGMLQuantizationType[tensor.type.upper()])
        assert theirs.tobytes() == values.tobytes(), tensor.name
    return values


def write_few(model: list[Stored], path: Path, flat: bool) -> None:
    writer = gguf.GGUFWriter(path, "llama")
    for tensor in model:
        if tensor.type in SWAPPABLE:
            data = tensor.rows.ravel() if flat else tensor.rows
            writer.add_tensor(tensor.name, data, raw_dtype=gguf.GGMLQuantizationType[tensor.type.upper()])
    finish(writer)


def write_plain(path: Path, order: gguf.GGUFEndian) -> None:
    writer = gguf.GGUFWriter(path, "none", endianess=order)
    writer.add_custom_alignment(24)
    for bits in (8, 16, 32, 64):
        getattr(writer, f"add_uint{bits}")(f"uint{bits}", 2**bits - 2)
        getattr(writer, f"add_int{bits}")(f"int{bits}", -(2 ** (bits - 1)))
    writer.add_float32("float32", 0.1)
    writer.add_float64("float64", 0.1)
    writer.add_bool("bool", True)
    writer.add_string("string", "naïve\n日本")
    writer.add_array("floats", [0.5, -2.0])
    writer.add_array("strings", ["a", "", "日本", "d", "e"])
    writer.add_array("nested", [[1, 2, 3], ["x"], [[True], [False, True]]])
    for dtype in ("int8", "int16", "int32", "int64", "float16", "float32", "float64"):
        writer.add_tensor(dtype, np.arange(-3, 27).astype(dtype).reshape(2, 3, 5))
    finish(writer)


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        write_quantised(folder / "quantised.gguf", Path(scratch))
        model = read_with_ggml(folder / "quantised.gguf")
        values = {tensor.name: values_of(tensor) for tensor in model}
        np.savez_compressed(folder / "quantised.npz", allow_pickle=False, **values)
        few = Path(scratch, "few.gguf")
        write_few(model, few, flat=False)
        run("llama-gguf-split", "--split-max-tensors", 3, "--no-tensor-first-split", few, folder / "split")
    # The converter of gguf 0.17 swaps the blocks of Q8_0 only in a tensor with one axis.
    write_few(model, folder / "swapped.gguf", flat=True)
    run("python", "-m", "gguf.scripts.gguf_convert_endian", folder / "swapped.gguf", "big", answer="YES\n")
    write_plain(folder / "little.gguf", gguf.GGUFEndian.LITTLE)
    write_plain(folder / "big.gguf", gguf.GGUFEndian.BIG)
    (folder / "types.txt").write_text(
        "".join(
            f"{n} {GGML.ggml_type_name(n).decode()} {GGML.ggml_blck_size(n)} {GGML.ggml_type_size(n)}\n"
            for n in range(GGML_TYPES)
            if GGML.ggml_blck_size(n) > 0
        )
    )


if __name__ == "__main__":
    main()
