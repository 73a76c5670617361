"""Runs the launcher as a user would, on files that NumPy and safetensors write and read back."""

import json
import os
import pty
import resource
import signal
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

LAUNCHER = Path(__file__).resolve().parents[5] / "weft"


class EndToEnd(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weft files ")))
        self.link = self.folder / "weft"
        self.link.symlink_to(LAUNCHER)
        self.frame = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), np.uint8)
        np.save(self.folder / "frame.npy", self.frame)

    def weft(self, *arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
        command = [str(self.link), *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False, **options)

    def view(self, source: str, *arguments: str, **options: Any) -> np.ndarray:
        done = self.weft("view", source, "out.npy", *arguments, **options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.printed = done.stdout
        result: np.ndarray = np.load(self.folder / "out.npy")
        return result

    def convert(self, source: str, target: str, *arguments: str, **options: Any) -> Path:
        done = self.weft("view", source, target, *arguments, **options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return self.folder / target

    def assert_bits(self, actual: np.ndarray, expected: np.ndarray) -> None:
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape))
        self.assertTrue(actual.tobytes() == expected.tobytes(), "the bits differ")

    def assert_files(self, *names: str) -> None:
        self.assertCountEqual([path.name for path in self.folder.iterdir()], ["weft", "frame.npy", *names])

    def test_the_main_job(self) -> None:
        result = self.view("frame.npy", "--slice", "28:1052, 448:1472, ::-1", "--permute", "2,0,1", "--explain")
        np.testing.assert_array_equal(result, self.frame[28:1052, 448:1472, ::-1].transpose(2, 0, 1), strict=True)
        self.assertIn("uint8[3, 1024, 1024]", self.printed)

    def test_the_classes_come_from_the_archive(self) -> None:
        self.view("frame.npy", env=os.environ | {"JAVA_OPTS": "-Xlog:class+load"})
        for name in "picocli.CommandLine", "dev.weft.cli.ViewCommand", "dev.weft.memory.Npy":
            self.assertIn(f" {name} source: shared objects file", self.printed)

    def test_a_conversion_in_several_blocks(self) -> None:
        np.save(self.folder / "@größe.npy", np.asfortranarray(self.frame.astype(">i2")))
        environment = os.environ | {"LC_ALL": "C", "JAVA_OPTS": "-Xmx32m -Xss1m"}
        result = self.view("@größe.npy", "--to", "float32", "--threads", "2", "--no-native", env=environment)
        np.testing.assert_array_equal(result, self.frame.astype("<f4"), strict=True)
        self.assertTrue(result.flags.c_contiguous)

    def test_every_type_through_safetensors_and_npz(self) -> None:
        for code in "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8".split():
            with self.subTest(code):
                # Random bits, with NaN payloads among them.
                noise = self.frame[:40, :1600, 0].copy()
                array = noise > 127 if code == "?" else noise.view(code)
                name = f'größe/"{code}"'
                safetensors.numpy.save_file({name: array, "other": noise}, self.folder / "in.safetensors")
                options = "--tensor", name, "--flip", "0", "--replace"
                with np.load(self.convert("in.safetensors", "out.npz", *options)) as archive:
                    self.assert_bits(archive[name], array[::-1])
                written = self.convert("out.npz", "out.safetensors", "--permute", "1,0", "--replace")
                self.assertEqual(written.read_bytes(), safetensors.numpy.save({name: array[::-1].T.copy()}))

    def test_the_types_that_numpy_lacks(self) -> None:
        np.save(self.folder / "x.npy", np.array([1, -2], np.float32))
        for dtype, name, data in [
            ("bfloat16", "BF16", "803f00c0"),
            ("float8_e4m3fn", "F8_E4M3", "38c0"),
            ("float8_e5m2", "F8_E5M2", "3cc0"),
        ]:
            written = self.convert("x.npy", "x.safetensors", "--to", dtype).read_bytes()
            expected = {"dtype": name, "shape": [2], "data": bytes.fromhex(data)}
            self.assertEqual(safetensors.deserialize(written), [("x", expected)])  # type: ignore[no-untyped-call, unused-ignore]

    def test_named_tensors_in_several_blocks(self) -> None:
        np.savez_compressed(self.folder / "in.npz", frame=self.frame.T, objects=np.array([{}]))
        small_heap = os.environ | {"JAVA_OPTS": "-Xmx32m"}
        steps = "--tensor frame --permute 1,2,0 --to float32".split()
        expected = self.frame.transpose(1, 0, 2).astype(np.float32)
        for flags, method in [([], zipfile.ZIP_STORED), (["--compress"], zipfile.ZIP_DEFLATED)]:
            with np.load(self.convert("in.npz", "out.npz", *steps, *flags, env=small_heap)) as archive:
                self.assertEqual(archive.zip.getinfo("frame.npy").compress_type, method)
                self.assert_bits(archive["frame"], expected)
        written = self.convert("in.npz", "out.safetensors", *steps, env=small_heap)
        self.assert_bits(safetensors.numpy.load_file(written)["frame"], expected)

    def test_an_npz_that_went_through_a_pipe(self) -> None:
        with (
            open(self.folder / "in.npz", "wb") as file,
            subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=file) as cat,
        ):
            assert cat.stdin is not None
            np.savez(cat.stdin, first=np.arange(3), frame=self.frame)
        self.assert_bits(self.view("in.npz", "--tensor", "frame"), self.frame)

    def test_an_npz_of_more_than_65535_members(self) -> None:
        np.savez(self.folder / "in.npz", *np.arange(66_000))
        self.assert_bits(self.view("in.npz", "--tensor", "arr_65999"), np.array(65_999))

    def test_a_checkpoint_in_parts(self) -> None:
        parts = {name: f"model-0000{number}-of-00002.safetensors" for number, name in enumerate("ab", 1)}
        for row, (name, part) in enumerate(parts.items()):
            safetensors.numpy.save_file({name: self.frame[row]}, self.folder / part, {"format": "pt"})
        (self.folder / "model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": parts}))
        self.assertIn("2 tensors, 11520 bytes", self.weft("info", ".").stdout)
        with safetensors.safe_open(self.convert(".", "out.safetensors", "--tensor", "b"), "numpy") as written:
            self.assertEqual(written.metadata(), {"format": "pt"})
            self.assert_bits(written.get_tensor("b"), self.frame[1])

    def test_a_write_that_runs_out_of_room(self) -> None:
        self.assertEqual(self.weft("info", "frame.npy").returncode, 0)  # Any build must come before the limit.
        done = self.weft(
            "view",
            "frame.npy",
            "frame.npy",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)),
        )
        self.assertEqual((done.returncode, done.stderr), (1, "weft: frame.npy: cannot write: File too large\n"))
        np.testing.assert_array_equal(np.load(self.folder / "frame.npy"), self.frame)
        self.assert_files()

    def test_errors_of_the_jvm_get_through(self) -> None:
        done = self.weft("demo", env=os.environ | {"JAVA_OPTS": "-XX:+NoSuchFlag"})
        self.assertEqual(done.returncode, 1)
        self.assertIn("NoSuchFlag", done.stderr)

    def test_an_interrupt_on_a_terminal(self) -> None:
        np.lib.format.open_memmap(self.folder / "sparse.npy", "w+", np.uint8, (1 << 16, 1 << 16))
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen(
            [str(self.link), "view", "sparse.npy", "out.npy", "--permute", "1,0"],
            cwd=self.folder,
            stderr=terminal,
            env=os.environ | {"TERM": "xterm"},
            # A shell starts background jobs, as this test may be, with the signal ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            os.close(terminal)
            while b"%" not in os.read(screen, 1024):
                pass
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, 128 + signal.SIGINT)
        self.assert_files("sparse.npy")


if __name__ == "__main__":
    unittest.main()
