"""Element-wise operations, reductions, scans and data movement."""

from typing import Any

import cv2
import jax
import jax.numpy as jnp
import numexpr as ne
import numpy as np
import torch

from .forms import (
    ERF,
    Array,
    Peers,
    array_peers,
    f32,
    jitted,
    on_torch,
    rand,
    rng,
    workload,
)


@workload
def axpy() -> Peers:
    a, x, y = f32(2.5), rand(2**24), rand(2**24)
    yield from array_peers(lambda xp, x, y: 2.5 * x + y, x, y, compiled=True)
    yield "torch/add", on_torch(lambda x, y: torch.add(y, x, alpha=2.5), x, y)
    yield "numexpr", lambda: ne.evaluate("a*x+y", {"a": a, "x": x, "y": y})
    yield "opencv", lambda: cv2.scaleAdd(x[None], 2.5, y[None])


@workload
def black_scholes() -> Peers:
    def prices(xp: Any, s: Array, x: Array, r: Array, v: Array, t: Array) -> Array:
        erf = ERF[xp.__name__]
        spread = v * xp.sqrt(t)
        d1 = (xp.log(s / x) + (r + 0.5 * v * v) * t) / spread
        n1 = 0.5 + 0.5 * erf(d1 * 0.70710678)
        n2 = 0.5 + 0.5 * erf((d1 - spread) * 0.70710678)
        discounted = x * xp.exp(-r * t)
        return s * n1 - discounted * n2, discounted * (1 - n2) - s * (1 - n1)

    yield from array_peers(prices, *(rand(2**22) + 0.5 for _ in range(5)), compiled=True)


@workload
def sum_all() -> Peers:
    x = rand(4096, 4096)
    yield from array_peers(lambda xp, x: x.sum(), x)
    yield "opencv", lambda: cv2.sumElems(x)[0]


@workload
def sum_slow() -> Peers:
    x, ones = rand(4096, 4096), np.ones(4096, f32)
    yield from array_peers(lambda xp, x: x.sum(0), x)
    yield "numpy/gemv", lambda: ones @ x
    yield "opencv", lambda: cv2.reduce(x, 0, cv2.REDUCE_SUM)


@workload
def sum_view() -> Peers:
    x, y = rand(4096, 4096), rand(4096, 4096)
    yield from array_peers(
        lambda xp, x, y: (x[1:-1, 1:-1] * y[1:-1, 1:-1]).sum(), x, y, compiled=True
    )
    yield "numpy/vecdot", lambda: np.vecdot(x[1:-1, 1:-1], y[1:-1, 1:-1]).sum()


@workload
def scan() -> Peers:
    yield from array_peers(lambda xp, x: xp.cumsum(x, 0), rand(2**24))


@workload
def scan_slow() -> Peers:
    def by_rows() -> Array:
        out = np.empty_like(x)
        out[0] = x[0]
        for i in range(1, len(x)):
            np.add(out[i - 1], x[i], out=out[i])
        return out

    x = rand(4096, 4096)
    yield from array_peers(lambda xp, x: xp.cumsum(x, 0), x)
    yield "numpy/rows", by_rows


@workload
def where() -> Peers:
    x = rand(2**24)
    yield "numpy", lambda: np.flatnonzero(x > 0.5)
    yield "torch", on_torch(lambda x: torch.nonzero(x > 0.5), x)


@workload
def select() -> Peers:
    x, y, z = rand(2**24), rand(2**24), rand(2**24)
    yield from array_peers(lambda xp, x, y, z: xp.where(x > 0.5, y, z), x, y, z, compiled=True)
    yield "numexpr", lambda: ne.evaluate("where(x>h,y,z)", {"x": x, "y": y, "z": z, "h": f32(0.5)})


@workload
def lookup() -> Peers:
    x, rows = rand(65536, 256), rng.integers(65536, size=32768, dtype=np.int32)
    yield "numpy", lambda: x.take(rows, axis=0)
    yield "torch", on_torch(lambda x, rows: x.index_select(0, rows), x, rows)
    yield "jax", jitted(lambda x, rows: x[rows], x, rows)


@workload
def assign() -> Peers:
    def write(big: Array, small: Array) -> Array:
        big[1:-1, 1:-1] = small
        return big

    def donated() -> Array:
        state[0] = update(state[0], device_small).block_until_ready()
        return state[0]

    big, small = rand(4096, 4096), rand(4094, 4094)
    state, device_small = [jnp.array(big)], jnp.asarray(small)
    update = jax.jit(lambda b, s: jax.lax.dynamic_update_slice(b, s, (1, 1)), donate_argnums=0)
    yield "numpy", lambda: write(big, small)
    yield "torch", on_torch(write, big.copy(), small)
    yield "jax", donated


@workload
def copy3d() -> Peers:
    x, interior = rand(256, 256, 256), (slice(3, -3),) * 3
    yield "numpy", lambda: x[interior].copy()
    yield "torch", on_torch(lambda x: x[interior].contiguous(), x)
    yield "jax", jitted(lambda x: x[interior], x)


@workload
def transpose() -> Peers:
    x = rand(4096, 4096)
    yield "numpy", lambda: x.T.copy()
    yield "opencv", lambda: cv2.transpose(x)
    yield "torch", on_torch(lambda x: x.T.contiguous(), x)
    yield "torch.compile", on_torch(lambda x: x.T.contiguous(), x, compiled=True)
    yield "jax", jitted(lambda x: x.T, x)


@workload
def sort() -> Peers:
    x = rand(2**22)
    yield "numpy", lambda: np.sort(x)
    yield "opencv", lambda: cv2.sort(x[None], cv2.SORT_EVERY_ROW)
    yield "torch", on_torch(lambda x: x.sort().values, x)
    yield "jax", jitted(jnp.sort, x)


@workload
def histogram() -> Peers:
    x = rand(2**24)
    yield "numpy", lambda: np.bincount((x * 256).astype(np.uint8), minlength=256)
    yield "opencv", lambda: cv2.calcHist([x.reshape(4096, 4096)], [0], None, [256], [0, 1])
    yield "torch", on_torch(lambda x: torch.histc(x, 256, 0, 1), x)
    yield "jax", jitted(lambda x: jnp.bincount((x * 256).astype(jnp.int32), length=256), x)
