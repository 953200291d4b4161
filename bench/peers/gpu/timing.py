"""Runs each peer, compares the results and times it."""

from __future__ import annotations

import functools
import gc
import signal
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import cupy as cp
import jax
import torch

from .forms import WORKLOADS, contiguous, to_peer


def median_ms(run: Callable[[], Any]) -> float:
    """Short calls are timed in batches, so that the synchronisation does not count."""
    estimate = min(time_calls(run, 1)[0] for _ in range(2))
    batch = max(1, min(20, int(10 / estimate)))
    samples = max(3, min(15, int(300 / (estimate * batch))))
    return statistics.median(time_calls(run, batch)[0] for _ in range(samples))


def time_calls(run: Callable[[], Any], count: int) -> tuple[float, Any]:
    """Milliseconds per call over `count` calls with one synchronisation, and the last result."""
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count - 1):
        run()
    result = jax.block_until_ready(run())
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1e3 / count, result


def first_output(result: Any) -> torch.Tensor:
    array = result[0] if isinstance(result, tuple) else result
    flat = torch.from_dlpack(contiguous(array.reshape(-1)))
    return flat.to(torch.promote_types(flat.dtype, torch.float32), copy=True)


def release_memory() -> None:
    gc.collect()
    torch.compiler.reset()
    torch.cuda.empty_cache()
    cp.fft.config.get_plan_cache().clear()
    cp.get_default_memory_pool().free_all_blocks()


def on_timeout(*_: object) -> NoReturn:
    raise TimeoutError(f"over {PEER_TIMEOUT_S} s")


def timers(name: str) -> Iterator[tuple[str, Callable[[], float]]]:
    """Yields each peer's name, and a function that gives its time in ms."""
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    jax.config.update("jax_default_matmul_precision", "highest")
    signal.signal(signal.SIGALRM, on_timeout)
    release_memory()
    if name == "fast":  # No peer has it.
        return
    bench = WORKLOADS[name]()
    reference = None
    for peer, f in bench.peers.items():
        signal.alarm(PEER_TIMEOUT_S)
        try:
            run = functools.partial(f, *(to_peer(peer, x) for x in bench.inputs))
            output = first_output(time_calls(run, 1)[1])
        except Exception as error:  # A peer that cannot run it is no rival.
            print(f"{name}: {peer} failed: {error!r:.200}", file=sys.stderr)
            continue
        finally:
            signal.alarm(0)
        reference = output if reference is None else reference
        if (difference := float((output - reference).norm() / reference.norm())) > 1e-2:
            print(f"{name}: {peer} differs from the first by {difference:.1e}", file=sys.stderr)
        del output
        torch.cuda.empty_cache()
        yield peer, functools.partial(median_ms, run)


PEER_TIMEOUT_S = 60
