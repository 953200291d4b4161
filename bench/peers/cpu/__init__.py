"""The CPU workloads in the fastest forms found for NumPy, SciPy, OpenCV, numexpr, PyTorch and JAX.

Each workload yields (peer, callable) pairs. Unless it opts out, every result is compared with the
first peer's. The peers are fastest with tcmalloc, which spares them page faults, and SLEEF, without
which torch.compile falls back to scalar code; `make bench` preloads both.
"""

import os

THREADS = len(os.sched_getaffinity(0))
for _name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_name, None)
for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMEXPR_NUM_THREADS"):
    os.environ[_name] = str(THREADS)
os.environ["JAX_PLATFORMS"] = "cpu"  # JAX sizes its pool from the CPU affinity mask.

from . import arrays, images, linear, programs, signals
from .timing import median_ms, timers

__all__ = ["arrays", "images", "linear", "median_ms", "programs", "signals", "timers"]
