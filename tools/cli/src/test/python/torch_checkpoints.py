"""Passes checkpoints between the launcher and PyTorch, whose ranks talk gloo on the loopback address."""

import os
import subprocess
import tempfile
import unittest
from datetime import timedelta
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
import torch.multiprocessing
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor import Replicate, Shard, distribute_tensor

LAUNCHER = Path(__file__).resolve().parents[5] / "weft"
RANKS = 4

# Each tensor's shape and type, and the axes that PyTorch's two mesh axes split.
TENSORS = {
    "rows": ((9, 6), torch.bfloat16, (0, 0)),
    "columns": ((4, 7), torch.float32, (None, 1)),
    "grid": ((5, 3, 4), torch.float16, (0, 2)),
    "few": ((1, 3), torch.int64, (0, None)),
    "heads": ((4, 3), torch.float32, (1, 0)),
    "norm": ((6,), torch.float32, (None, None)),
    "step": ((), torch.int32, (None, None)),
}

# Weft splits otherwise, with uneven, empty, replicated and repeated shards.
RULES = """
rows    tp=shard(1)
columns dp=shard(0), tp=shard(1)
grid    dp=shard(2), tp=shard(2)
few     tp=shard(0)
heads   tp=shard(0, unit=2, repeat)
*       replicate
"""


def model() -> dict[str, Any]:
    noise = torch.Generator().manual_seed(0)
    return {name: (torch.randn(shape, generator=noise) * 1000).to(dtype) for name, (shape, dtype, _) in TENSORS.items()}


def run_rank(rank: int, folder: Path) -> None:
    """Saves the model in two ways, and loads the set that Weft wrote. The parent checks what this leaves."""
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    torch.set_num_threads(1)
    store = (folder / "store").as_uri()
    dist.init_process_group("gloo", init_method=store, rank=rank, world_size=RANKS, timeout=timedelta(minutes=3))
    mesh = init_device_mesh("cpu", (2, 2))

    def spread(tensors: dict[str, Any]) -> dict[str, Any]:
        placements = {name: [Replicate() if a is None else Shard(a) for a in TENSORS[name][2]] for name in tensors}
        return {name: distribute_tensor(tensor, mesh, placements[name]) for name, tensor in tensors.items()}

    parts = {name: 1 + number % 2 for number, name in enumerate(TENSORS)}
    for name, mapping in [("ranks", None), ("ranks-in-parts", parts)]:
        writer = dcp.HuggingFaceStorageWriter(str(folder / name), mapping, save_distributed=True)
        dcp.save(spread(model()), storage_writer=writer)

    loaded = spread({name: torch.zeros_like(tensor) for name, tensor in model().items()})
    dcp.load(loaded, storage_reader=dcp.HuggingFaceStorageReader(str(folder / "set")))
    whole = {name: tensor.full_tensor().contiguous() for name, tensor in loaded.items()}
    safetensors.torch.save_file(whole, folder / f"loaded-{rank}.safetensors")
    dist.destroy_process_group()


def load(folder: Path, like: dict[str, Any]) -> dict[str, Any]:
    tensors = {name: torch.zeros_like(tensor) for name, tensor in like.items()}
    dcp.load(tensors, storage_reader=dcp.HuggingFaceStorageReader(str(folder)), no_dist=True)
    return tensors


class TorchCheckpoints(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        safetensors.torch.save_file(model(), cls.folder / "model.safetensors")
        cls.split("model.safetensors", "set", RULES)
        torch.multiprocessing.spawn(run_rank, (cls.folder,), RANKS)

    @classmethod
    def weft(cls, *arguments: str, status: int = 0) -> str:
        done = subprocess.run([LAUNCHER, *arguments], cwd=cls.folder, capture_output=True, text=True, check=False)
        if done.returncode != status:
            raise AssertionError(f"weft {arguments} ended with {done.returncode}: {done.stderr}")
        return done.stdout + done.stderr

    @classmethod
    def split(cls, source: str, target: str, rules: str) -> None:
        (cls.folder / "rules").write_text(rules)
        cls.weft("reshard", source, target, "--mesh", "dp=2,tp=4", "--rules", "rules")

    def assert_model(self, tensors: dict[str, Any]) -> None:
        torch.testing.assert_close(tensors, model(), rtol=0, atol=0)

    def test_every_rank_loads_a_set(self) -> None:
        for rank in range(RANKS):
            self.assert_model(safetensors.torch.load_file(self.folder / f"loaded-{rank}.safetensors"))

    def test_the_files_of_the_ranks_merge_into_one_that_pytorch_loads(self) -> None:
        for source in ["ranks", "ranks-in-parts"]:
            merged = self.folder / f"merged-{source}" / "model.safetensors"
            self.weft("reshard", source, str(merged))
            self.assert_model(load(merged.parent, model()))
            with safetensors.safe_open(merged, "pt") as file:
                self.assertEqual(file.metadata(), {"format": "pt"})

    def test_the_files_of_the_ranks_become_a_set_that_pytorch_loads(self) -> None:
        self.assertRegex(self.weft("info", "ranks"), r"grid +float16\[5, 3, 4\]")
        self.split("ranks", "again", RULES)
        self.assert_model(load(self.folder / "again", model()))

    def test_no_rank_passes_for_the_model(self) -> None:
        files = list((self.folder / "ranks").glob("*.safetensors"))
        self.assertEqual(len(files), RANKS)
        for file in files:
            self.assertIn("one of PyTorch's ranks", self.weft("reshard", str(file), "x.safetensors", status=1))

    def test_fused_sections_fail_and_are_not_scrambled(self) -> None:
        self.split("model.safetensors", "fused", "heads dp=shard(0, ratios=1:1)\n* replicate")
        with self.assertRaisesRegex(KeyError, "heads"):
            dcp.HuggingFaceStorageReader(str(self.folder / "fused")).read_metadata()
        with self.assertRaises(dcp.CheckpointException):
            load(self.folder / "fused", model())


if __name__ == "__main__":
    unittest.main()
