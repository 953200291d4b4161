"""Dense and sparse matrices."""

import jax.numpy as jnp
import numpy as np
import scipy.sparse
import torch

from .forms import Array, Peers, array_peers, f32, jitted, on_torch, rand, rng, workload


@workload
def matmul() -> Peers:
    yield from array_peers(lambda xp, a, b: a @ b, rand(1024, 1024), rand(1024, 1024))


def laplacian(n: int) -> Array:
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n))
    return scipy.sparse.kronsum(line, line, format="csr").astype(f32)


def torch_csr(a: Array) -> Array:
    return torch.sparse_csr_tensor(*map(torch.from_numpy, (a.indptr, a.indices, a.data)), a.shape)


@workload
def coo2dense() -> Peers:
    def scatter() -> Array:
        out = np.zeros((n, n), f32)
        out[rows, columns] = values
        return out

    n = 4096
    rows, columns = np.divmod(
        np.sort(rng.choice(n * n, n * n // 100, replace=False)).astype(np.int32), n
    )
    values = rand(len(rows))
    yield "numpy", scatter
    yield "scipy", scipy.sparse.coo_array((values, (rows, columns)), (n, n)).toarray
    yield "torch", torch.sparse_coo_tensor(np.stack([rows, columns]), values, (n, n)).to_dense
    yield "jax", jitted(lambda r, c, v: jnp.zeros((n, n)).at[r, c].set(v), rows, columns, values)


@workload
def spmv() -> Peers:
    a, x = laplacian(1024), rand(1024**2)
    yield "scipy", lambda: a @ x
    yield "torch", on_torch(torch_csr(a).mv, x)


@workload
def P_cg() -> Peers:
    def solve(a: Array, b: Array) -> Array:
        x, r, p, rr = 0 * b, b, b, b @ b
        for _ in range(50):
            ap = a @ p
            alpha = rr / (p @ ap)
            x += alpha * p
            r = r - alpha * ap
            previous, rr = rr, r @ r
            p = r + (rr / previous) * p
        return x

    a, b = laplacian(512), rand(512**2)
    tensor = torch_csr(a)
    yield "scipy", lambda: solve(a, b)
    yield "torch", on_torch(lambda b: solve(tensor, b), b)
