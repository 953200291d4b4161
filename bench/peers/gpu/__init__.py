"""The workloads in the fastest forms found for CuPy, PyTorch and JAX, on one NVIDIA GPU.

A peer is `cupy`, `torch` (eager), `compile` (torch.compile) or `jax` (jit), followed by `:form`
where it has several ways to write the workload. Arrays are row-major float32, with tf32 off.
"""

import os

# The libraries read these when they load.
os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["XLA_PYTHON_CLIENT_MEM_FRACTION"] = "0.4"

from . import arrays, images, linear, programs, signals
from .timing import median_ms, timers

__all__ = ["arrays", "images", "linear", "median_ms", "programs", "signals", "timers"]
