"""Runs the launcher as a user would, on files that NumPy writes and reads back."""

import os
import pty
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np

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

    def assert_files(self, *names: str) -> None:
        self.assertCountEqual([path.name for path in self.folder.iterdir()], ["weft", "frame.npy", *names])

    def test_the_main_job(self) -> None:
        result = self.view("frame.npy", "--slice", "28:1052, 448:1472, ::-1", "--permute", "2,0,1", "--explain")
        np.testing.assert_array_equal(result, self.frame[28:1052, 448:1472, ::-1].transpose(2, 0, 1), strict=True)
        self.assertIn("uint8[3, 1024, 1024]", self.printed)

    def test_a_conversion_in_several_blocks(self) -> None:
        np.save(self.folder / "@größe.npy", np.asfortranarray(self.frame.astype(">i2")))
        environment = os.environ | {"LC_ALL": "C", "JAVA_OPTS": "-Xmx32m -Xss1m"}
        result = self.view("@größe.npy", "--to", "float32", "--threads", "2", "--no-native", env=environment)
        np.testing.assert_array_equal(result, self.frame.astype("<f4"), strict=True)
        self.assertTrue(result.flags.c_contiguous)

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
