"""Element-wise operations, reductions, scans and data movement."""

from __future__ import annotations

from typing import Any

import cupy as cp
import cupyx.scipy.special as cp_special
import jax
import jax.numpy as jnp
import torch

from .forms import (
    MATRIX,
    VECTOR,
    Array,
    Bench,
    all_peers,
    cast,
    compiled,
    contiguous,
    eager_peers,
    fused,
    jax_in_place,
    namespace,
    rand,
    workload,
)


@workload
def axpy() -> Bench:
    peers = all_peers(fused(lambda x, y: 2.5 * x + y))
    peers["torch"] = lambda x, y: torch.add(y, x, alpha=2.5)
    return Bench([rand(VECTOR), rand(VECTOR)], peers)


@workload
def black_scholes() -> Bench:
    def prices(spot: Array, strike: Array, rate: Array, vol: Array, years: Array) -> Any:
        xp = namespace(spot)
        erf = torch.erf if xp is torch else jax.lax.erf if xp is jnp else cp_special.erf
        spread = vol * xp.sqrt(years)
        d1 = (xp.log(spot / strike) + (rate + 0.5 * vol * vol) * years) / spread
        n1 = 0.5 + 0.5 * erf(d1 * 0.5**0.5)
        n2 = 0.5 + 0.5 * erf((d1 - spread) * 0.5**0.5)
        discounted = strike * xp.exp(-rate * years)
        call = spot * n1 - discounted * n2
        return call, call - spot + discounted

    n = 2**26
    return Bench([rand(n) + 0.5 for _ in range(5)], all_peers(fused(prices)))


@workload
def sum_all() -> Bench:
    peers = all_peers(lambda x: x.sum())
    return Bench([rand(MATRIX, MATRIX)], peers)


@workload
def sum_slow() -> Bench:
    peers = all_peers(lambda x, _: x.sum(0)) | eager_peers(lambda x, ones: ones @ x, ":gemv")
    inputs = [rand(MATRIX, MATRIX), torch.ones(MATRIX, device="cuda")]
    return Bench(inputs, peers)


@workload
def sum_view() -> Bench:
    peers = all_peers(lambda x, y: (x[1:-1, 1:-1] * y[1:-1, 1:-1]).sum())
    inputs = [rand(MATRIX, MATRIX), rand(MATRIX, MATRIX)]
    return Bench(inputs, peers)


@workload
def scan() -> Bench:
    peers = all_peers(lambda x: x.cumsum(0))
    peers["cupy"] = cp.cumsum  # Naming the axis takes a slower path.
    return Bench([rand(VECTOR)], peers)


@workload
def scan_slow() -> Bench:
    return Bench([rand(MATRIX, MATRIX)], all_peers(lambda x: x.cumsum(0)))


@workload
def where() -> Bench:
    x = rand(VECTOR)
    count = int((x > 0.5).sum())  # jit needs the output's size in advance.
    peers = eager_peers(lambda x: namespace(x).where(x > 0.5)[0])
    peers["jax"] = jax.jit(lambda x: jnp.flatnonzero(x > 0.5, size=count))
    return Bench([x], peers)


@workload
def select() -> Bench:
    peers = all_peers(fused(lambda x, y, z: namespace(x).where(x > 0.5, y, z)))
    return Bench([rand(VECTOR) for _ in range(3)], peers)


@workload
def lookup() -> Bench:
    rows, width = 2**20, 256
    index = torch.randint(rows, (rows // 2,), device="cuda", dtype=torch.int32)
    peers = all_peers(lambda x, i: x[i])
    peers["torch:index_select"] = lambda x, i: x.index_select(0, i)
    return Bench([rand(rows, width), index], peers)


@workload
def assign() -> Bench:
    def write(target: Array, source: Array) -> Array:
        target[1:-1, 1:-1] = source
        return target

    peers = eager_peers(write) | {
        "compile": compiled(write),
        "jax": jax_in_place(lambda target, source: target.at[1:-1, 1:-1].set(source)),
    }
    n = MATRIX - 2
    return Bench([rand(MATRIX, MATRIX), rand(n, n)], peers)


@workload
def copy3d() -> Bench:
    peers = all_peers(lambda x: contiguous(x[3:-3, 3:-3, 3:-3]))
    return Bench([rand(640, 640, 640)], peers)


@workload
def transpose() -> Bench:
    return Bench([rand(MATRIX, MATRIX)], all_peers(lambda x: contiguous(x.T)))


@workload
def sort() -> Bench:
    peers = {"cupy": cp.sort, "torch": lambda x: x.sort().values, "jax": jax.jit(jnp.sort)}
    return Bench([rand(2**26)], peers)


@workload
def histogram() -> Bench:
    peers = {
        "cupy": lambda x: cp.histogram(x, 256, (0, 1))[0],
        "cupy:bincount": lambda x: cp.bincount(cast(x * 256, "int32"), minlength=256),
        "torch": lambda x: torch.histc(x, 256, 0, 1),
        "jax": jax.jit(lambda x: jnp.bincount(cast(x * 256, "int32"), length=256)),
    }
    return Bench([rand(VECTOR)], peers)
