"""Dense and sparse matrices."""

from __future__ import annotations

import functools
from typing import Any

import cupy as cp
import cupyx.scipy.sparse as cp_sparse
import jax
import jax.experimental.sparse as jax_sparse
import jax.numpy as jnp
import torch
import torch.nn.functional as F

from .forms import (
    MATRIX,
    Array,
    Bench,
    Fn,
    Peers,
    compiled,
    eager_peers,
    fused,
    iterated,
    rand,
    to_peer,
    workload,
)


@workload
def matmul() -> Bench:
    n = 8192
    peers = {"cupy": cp.matmul, "torch": torch.matmul, "jax": jax.jit(jnp.matmul)}
    return Bench([rand(n, n), rand(n, n)], peers)


class Laplacian:
    """The 5-point Laplacian of a square grid, in each peer's CSR type with 32-bit indices."""

    def __init__(self, side: int) -> None:
        self.n = side**2
        point = torch.arange(self.n, device="cuda")[:, None]
        row = point // side + point.new_tensor([-1, 0, 0, 0, 1])
        col = point % side + point.new_tensor([0, -1, 0, 1, 0])
        inside = (row >= 0) & (row < side) & (col >= 0) & (col < side)
        values = point.new_tensor([-1, -1, 4, -1, -1]).float().expand(self.n, 5)[inside]
        indices = (row * side + col)[inside].int()
        starts = F.pad(inside.sum(1).cumsum(0), (1, 0)).int()
        parts, shape = (values, indices, starts), (self.n, self.n)
        self.cupy = cp_sparse.csr_matrix(tuple(to_peer("cupy", p) for p in parts), shape=shape)
        self.torch = torch.sparse_csr_tensor(starts, indices, values, shape)
        self.jax = jax_sparse.CSR(tuple(to_peer("jax", p) for p in parts), shape=shape)


@workload
def coo2dense() -> Bench:
    def scatter(rows: Array, cols: Array, values: Array) -> Array:
        zeros = values.new_zeros if isinstance(values, torch.Tensor) else cp.zeros
        dense = zeros((MATRIX, MATRIX), dtype=values.dtype)
        dense[rows, cols] = values
        return dense

    def jax_scatter(rows: Array, cols: Array, values: Array) -> Array:
        return jnp.zeros((MATRIX, MATRIX)).at[rows, cols].set(values, unique_indices=True)

    rows, cols = (i.int() for i in torch.where(rand(MATRIX, MATRIX) < 0.01))
    peers = eager_peers(scatter) | {"compile": compiled(scatter), "jax": jax.jit(jax_scatter)}
    return Bench([rows, cols, rand(len(rows))], peers)


@workload
def spmv() -> Bench:
    a = Laplacian(4096)
    peers: Peers = {
        "cupy": lambda x: a.cupy @ x,
        "torch": lambda x: a.torch @ x,
        "jax": functools.partial(jax.jit(jax_sparse.csr_matvec), a.jax),
    }
    return Bench([rand(a.n)], peers)


@workload
def P_cg() -> Bench:
    a, steps = Laplacian(2048), 50
    add_scaled = fused(lambda y, scale, x: y + scale * x)

    def torch_add_scaled(y: Array, scale: Array, x: Array) -> Array:
        return torch.addcmul(y, scale, x)

    def update(x: Array, r: Array, p: Array, rr: Array, ap: Array, add: Fn = add_scaled) -> Any:
        alpha = rr / (p @ ap)
        x, r = add(x, alpha, p), add(r, -alpha, ap)
        new_rr = r @ r
        return x, r, add(r, new_rr / rr, p), new_rr

    def solve(matrix: Any, update: Fn, b: Array) -> Array:
        start = (0 * b, b, b * 1, b @ b)
        return iterated(lambda state: update(*state, matrix @ state[2]), steps)(start)[0]

    peers: Peers = {
        "cupy": functools.partial(solve, a.cupy, update),
        "torch": functools.partial(solve, a.torch, functools.partial(update, add=torch_add_scaled)),
        "compile": functools.partial(solve, a.torch, compiled(update)),
        "jax": functools.partial(jax.jit(lambda matrix, b: solve(matrix, update, b)), a.jax),
    }
    return Bench([rand(a.n)], peers)
