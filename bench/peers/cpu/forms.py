"""Ways to write one function for several peers."""

from collections.abc import Callable, Iterator
from typing import Any

import cv2
import jax
import jax.numpy as jnp
import numpy as np
import scipy.special
import torch
import torch.nn.functional as F

f32 = np.float32
rng = np.random.default_rng(0)
ERF = {"numpy": scipy.special.erf, "torch": torch.erf, "jax.numpy": jax.scipy.special.erf}
ZERO_BORDER = {"borderType": cv2.BORDER_CONSTANT}
Array = Any  # A NumPy, PyTorch or JAX array.
Fn = Callable[..., Any]
Peers = Iterator[tuple[str, Fn]]
WORKLOADS: dict[str, tuple[Callable[[], Peers], bool]] = {}


def workload(function: Fn | None = None, *, check: bool = True) -> Any:
    """Register a workload; check=False where peers differ in layout, units or random stream."""
    if function is None:
        return lambda f: workload(f, check=check)
    WORKLOADS[function.__name__] = function, check
    return function


def rand(*shape: int) -> Array:
    return rng.random(shape, dtype=f32)


def jitted(function: Fn, *arrays: Array) -> Fn:
    compiled, args = jax.jit(function), [jnp.asarray(a) for a in arrays]
    return lambda: jax.block_until_ready(compiled(*args))


def on_torch(function: Fn, *arrays: Array, compiled: bool = False) -> Fn:
    args = [torch.from_numpy(a) for a in arrays]
    if compiled:
        torch.compiler.reset()
        function = torch.compile(function, dynamic=False)
    return lambda: function(*args)


def array_peers(function: Fn, *arrays: Array, compiled: bool = False) -> Peers:
    """Peers for function(xp, *arrays), written once against a NumPy-like namespace xp."""
    yield "numpy", lambda: function(np, *arrays)
    yield "torch", on_torch(lambda *a: function(torch, *a), *arrays)
    if compiled:
        yield "torch.compile", on_torch(lambda *a: function(torch, *a), *arrays, compiled=True)
    yield "jax", jitted(lambda *a: function(jnp, *a), *arrays)


def correlate(xp: Any, x: Array, taps: Array) -> Array:
    """Same-size, zero-border correlation as a sum of shifted views, for compilers to fuse."""
    radii = [n // 2 for n in taps.shape]
    if xp is torch:
        padded = F.pad(x, [r for r in reversed(radii) for _ in range(2)])
    else:
        padded = xp.pad(x, [(r, r) for r in radii])
    total = 0
    for offset in np.ndindex(*taps.shape):
        total = (
            total
            + taps[offset]
            * padded[tuple(slice(o, o + n) for o, n in zip(offset, x.shape, strict=True))]
        )
    return total


def torch_correlate(x: Array, taps: Array) -> Array:
    conv = (F.conv1d, F.conv2d, F.conv3d)[x.ndim - 1]
    return conv(x[None, None], taps[None, None], padding="same")[0, 0]


def separable(xp: Any, x: Array, rows: Array, columns: Array) -> Array:
    return correlate(xp, correlate(xp, x, columns[None, :]), rows[:, None])
