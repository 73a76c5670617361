"""Prints the seconds of a process's first float32 transpose. The argument is the side of the square."""

import sys
import time

import numpy as np

side = int(sys.argv[1])
source = np.arange(side * side, dtype=np.int32).view(np.float32).reshape(side, side)
target = np.ones_like(source)
start = time.perf_counter()
np.copyto(target, source.T)
seconds = time.perf_counter() - start
assert np.array_equal(target.view(np.int32), source.view(np.int32).T)
print(seconds)
