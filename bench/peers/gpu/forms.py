"""Ways to write one function for several peers."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import cupy as cp
import cupyx.scipy.ndimage as cp_ndimage
import jax
import jax.numpy as jnp
import numpy as np
import torch
import torch.nn.functional as F

Array = Any  # A CuPy, PyTorch or JAX array.
Fn = Callable[..., Any]
Peers = dict[str, Fn]
VECTOR = 2**28  # Length of a large vector.
MATRIX = 16384  # Side of a large matrix.
IMAGE = 8192  # Side of an image.


@dataclass(frozen=True)
class Bench:
    """A workload: its inputs, and each peer's way to compute it."""

    inputs: Sequence[torch.Tensor]
    peers: Peers


WORKLOADS: dict[str, Callable[[], Bench]] = {}


def workload(make: Callable[[], Bench]) -> Callable[[], Bench]:
    WORKLOADS[make.__name__] = make
    return make


def rand(*shape: int) -> torch.Tensor:
    return torch.rand(shape, device="cuda")


def namespace(x: Array) -> Any:
    if isinstance(x, torch.Tensor):
        return torch
    return jnp if isinstance(x, jax.Array) else cp


def cast(x: Array, dtype: str) -> Array:
    return x.to(getattr(torch, dtype)) if isinstance(x, torch.Tensor) else x.astype(dtype)


def pad(x: Array, widths: Sequence[tuple[int, int]]) -> Array:
    if isinstance(x, torch.Tensor):
        return F.pad(x, [width for pair in reversed(widths) for width in pair])
    return namespace(x).pad(x, widths)


def compiled(f: Fn) -> Fn:
    return torch.compile(f, fullgraph=True, dynamic=False)


def eager_peers(f: Fn, form: str = "") -> Peers:
    return {f"cupy{form}": f, f"torch{form}": f}


def compiler_peers(f: Fn, form: str = "") -> Peers:
    return {f"compile{form}": compiled(f), f"jax{form}": jax.jit(f)}


def all_peers(f: Fn, form: str = "") -> Peers:
    return eager_peers(f, form) | compiler_peers(f, form)


def iterated(step: Fn, count: int) -> Fn:
    def run(state: Any) -> Any:
        for _ in range(count):
            state = step(state)
        return state

    return run


def cuda_graph(f: Fn) -> Fn:
    """Record PyTorch's `f` on the first call, and replay it on the same inputs after that."""
    graph = torch.cuda.CUDAGraph()
    result = None

    def run(*inputs: Array) -> Array:
        nonlocal result
        if result is None:
            with torch.cuda.graph(graph):
                result = f(*inputs)
        graph.replay()
        return result

    return run


def jax_loop(step: Fn, count: int) -> Fn:
    return jax.jit(lambda state: jax.lax.fori_loop(0, count, lambda _, s: step(s), state, unroll=2))


def jax_in_place(f: Fn) -> Fn:
    """Jit `f`, donating its first argument; each result is the next call's first argument."""
    jitted = jax.jit(f, donate_argnums=0)
    state = None

    def run(first: Array, *rest: Array) -> Array:
        nonlocal state
        state = jitted(first if state is None else state, *rest)
        return state

    return run


def shifted_views(x: Array, window: Sequence[int]) -> list[Array]:
    padded = pad(x, [(k // 2, k // 2) for k in window])
    return [
        padded[tuple(slice(start, start + n) for start, n in zip(offset, x.shape, strict=True))]
        for offset in itertools.product(*[range(k) for k in window])
    ]


class Stencil:
    """A filter, kept in the form that each peer wants."""

    def __init__(self, weights: Any) -> None:
        self.host = np.asarray(weights, dtype=np.float32)
        self.shape: tuple[int, ...] = self.host.shape
        self.constants: list[float] = self.host.ravel().tolist()
        self.tensor = torch.tensor(self.host, device="cuda")
        self.cupy = cp.asarray(self.host)

    @staticmethod
    def random(*shape: int) -> Stencil:
        return Stencil(np.random.default_rng(0).random(shape))

    def library(self, x: Array) -> Array:
        """Apply through the peer's own convolution routine."""
        if isinstance(x, torch.Tensor):
            conv = (F.conv1d, F.conv2d, F.conv3d)[x.ndim - 1]
            return conv(x[None, None], self.tensor[None, None], padding="same")[0, 0]
        if isinstance(x, jax.Array):
            return jax.lax.conv(x[None, None], self.host[None, None], (1,) * x.ndim, "SAME")[0, 0]
        return cp_ndimage.correlate(x, self.cupy, mode="constant")

    def taps(self, x: Array) -> Array:
        """Apply as a sum of shifted views with constant weights, for a compiler to fuse."""
        terms = [
            w * v
            for w, v in zip(self.constants, shifted_views(x, self.shape), strict=True)
            if w != 0
        ]
        return sum(terms[1:], terms[0])


def stencil_peers(f: Fn, form: str = "") -> Peers:
    """Peers for `f(apply, *inputs)`, where `apply(stencil, x)` is one of Stencil's methods."""

    def library(*inputs: Array) -> Array:
        return f(Stencil.library, *inputs)

    def taps(*inputs: Array) -> Array:
        return f(Stencil.taps, *inputs)

    return (
        eager_peers(library, f":conv{form}")
        | {f"jax:conv{form}": jax.jit(library)}
        | compiler_peers(taps, f":taps{form}")
    )


def chain(apply: Fn, stencils: Sequence[Stencil], x: Array) -> Array:
    for stencil in stencils:
        x = apply(stencil, x)
    return x


def gaussian_peers(f: Fn) -> Peers:
    """Peers for `f(apply, blur, x)`, with a 5x5 Gaussian `blur` both whole and separated."""
    g = np.array([[1, 4, 6, 4, 1]]) / 16
    whole, separated = [Stencil(g.T @ g)], [Stencil(g), Stencil(g.T)]
    return stencil_peers(lambda apply, x: f(apply, whole, x)) | stencil_peers(
        lambda apply, x: f(apply, separated, x), "-sep"
    )


def fused(f: Fn) -> Fn:
    """Element-wise `f`, through cupy.fuse on CuPy arrays and unchanged on any other."""
    kernel = cp.fuse(kernel_name="fused")(f)  # A lambda's own name is no C identifier.
    return lambda *xs: kernel(*xs) if namespace(xs[0]) is cp else f(*xs)


def contiguous(x: Array) -> Array:
    return x.contiguous() if isinstance(x, torch.Tensor) else x.copy()


def to_peer(peer: str, x: torch.Tensor) -> Array:
    """A private copy of `x` in the peer's array type."""
    torch.cuda.synchronize()
    if peer.startswith("cupy"):
        return cp.from_dlpack(x).copy()
    if peer.startswith("jax"):
        return jnp.from_dlpack(x).copy().block_until_ready()
    return x.clone()
