"""Runs the Python peers for `weft race`, one turn at a time. Usage: peers.py THREADS PEER...

The first line of stdout is {PEER: WHY, ...}, for the peers that could not be loaded.
Then each line of stdin is a JSON request, and gets one line in reply:

    {"prepare": WORKLOAD}          {"forms": [{"peer", "name", "crc32", "sample"}, ...], "notes": {PEER: WHY, ...}}
    {"turn": FORM, "seconds": S}   {"seconds": the median of one call}
"""

import importlib
import json
import os
import statistics
import sys
import time
import zlib
from types import ModuleType
from typing import Any

THREADS = int(sys.argv[1])
if sys.platform == "linux":
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])  # XLA sizes its pool on import
os.environ["JAX_PLATFORMS"] = "cpu"
os.environ["OMP_NUM_THREADS"] = str(THREADS)
os.environ["KMP_BLOCKTIME"] = "5"  # OpenMP's workers spin between calls, but not for 200 ms after the last

import numpy as np  # noqa: E402
import steps  # noqa: E402
from operands import Operands, Run, Workload  # noqa: E402

SAMPLE = 4096
peers: dict[str, ModuleType] = {}


def reason(error: Exception) -> str:
    return str(error).partition("\n")[0][:160] or type(error).__name__


def load(names: list[str]) -> dict[str, str]:
    missing = {}
    for name in names:
        try:
            peers[name] = importlib.import_module("torch_peer" if name == "PyTorch" else f"{name.lower()}_peer")
        except (ImportError, OSError) as error:
            missing[name] = reason(error)
    for module in peers.values():
        if hasattr(module, "use_threads"):
            module.use_threads(THREADS)
    return missing


def digest(result: Any, op: str) -> dict[str, Any]:
    """The same as Digest.java makes of Weft's result."""
    if "PyTorch" in peers:
        result = peers["PyTorch"].for_numpy(result)
    flat = np.ascontiguousarray(result).reshape(-1)
    sample = []
    if op in ("compute", "preprocess"):
        chosen = flat if flat.size <= SAMPLE else flat[steps.noise(SAMPLE) % np.uint64(flat.size)]
        sample = chosen.astype(np.float64).tolist()
    return {"crc32": zlib.crc32(flat.view(np.uint8).data), "sample": sample}


def prepare(workload: Workload, runs: list[Run]) -> dict[str, Any]:
    runs.clear()
    forms, notes = [], {}
    try:
        operands = Operands.of(workload)
    except NotImplementedError as error:  # a write into a view that only Weft has
        return {"forms": [], "notes": dict.fromkeys(peers, reason(error))}
    for peer, module in peers.items():
        try:
            for name, run in module.forms(operands):
                forms.append({"peer": peer, "name": name} | digest(run(), operands.op))
                runs.append(run)
        except Exception as error:  # noqa: BLE001 - each library refuses types and steps in its own way
            notes[peer] = reason(error)
    return {"forms": forms, "notes": notes}


def turn(run: Run, seconds: float) -> dict[str, float]:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or not times:
        run()
        times.append(time.perf_counter() - start)
    return {"seconds": statistics.median(times)}


def wait_until_idle() -> None:
    """A worker that still spins would take a core from the next turn."""
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.005)
        if time.process_time() - used < 0.0005:
            return


def serve() -> None:
    print(json.dumps(load(sys.argv[2:])), flush=True)
    runs: list[Run] = []
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if "prepare" in request:
            reply = prepare(request["prepare"], runs)
        else:
            reply = turn(runs[request["turn"]], request["seconds"])
        if THREADS > 1:
            wait_until_idle()
        print(json.dumps(reply), flush=True)


serve()
