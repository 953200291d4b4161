"""Runs each peer, compares the results and times it."""

import functools
import statistics
import sys
import time
import warnings
from typing import Any

import cv2
import numpy as np
import scipy.fft
import torch

from . import THREADS
from .forms import WORKLOADS, Array, Fn, Peers, f32


def median_ms(run: Fn) -> float:
    run()
    time.sleep(0.05)  # Let the previous peer's threads stop spinning.
    samples: list[float] = []
    while sum(samples) < 0.4 or len(samples) < (7 if sum(samples) < 1.5 else 3):
        before = time.perf_counter()
        run()
        samples.append(time.perf_counter() - before)
    return 1e3 * statistics.median(samples)


def flatten(result: Any) -> Array:
    parts = result if isinstance(result, (tuple, list)) else [result]
    return np.concatenate([np.asarray(part).ravel() for part in parts])


def agree(result: Any, reference: Array) -> bool:
    """Allows float32 rounding, and a few flipped ties in arg-min or threshold results."""
    if result.shape != reference.shape:
        return False
    result, reference = (a.astype(np.result_type(a, f32)) for a in (result, reference))
    return (
        np.isclose(result, reference, rtol=2e-3, atol=1e-3 * np.abs(reference).mean()).mean()
        > 0.999
    )


def timers(name: str) -> Peers:
    """Yields each peer's name, and a function that gives its time in ms."""
    warnings.filterwarnings("ignore", category=UserWarning)
    cv2.setNumThreads(THREADS)
    torch.set_num_threads(THREADS)
    torch.set_grad_enabled(False)
    function, check = WORKLOADS[name]
    reference = None
    for peer, run in function():
        result = flatten(run())
        if reference is None:
            reference = result
        elif check and not agree(result, reference):
            print(f"{name}: {peer} disagrees with the first peer", file=sys.stderr)
        yield peer, functools.partial(scipy.fft.set_workers(THREADS)(median_ms), run)
