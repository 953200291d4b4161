"""The workloads in the fastest forms found for CuPy, PyTorch and JAX, on one NVIDIA GPU.

A peer is `cupy`, `torch` (eager), `compile` (torch.compile) or `jax` (jit), followed by `:form`
where it has several ways to write the workload. Arrays are row-major float32, with tf32 off.
"""

from __future__ import annotations

import functools
import gc
import itertools
import os
import signal
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

# The libraries read these when they load.
os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["XLA_PYTHON_CLIENT_MEM_FRACTION"] = "0.4"

import cupy as cp
import cupyx.scipy.ndimage as cp_ndimage
import cupyx.scipy.signal as cp_signal
import cupyx.scipy.special as cp_special
import jax
import jax.numpy as jnp
import numpy as np
import torch
import torch._inductor.config
import torch.nn.functional as F

Array = Any  # A CuPy, PyTorch or JAX array.
Fn = Callable[..., Any]
Peers = dict[str, Fn]

VECTOR = 2**28  # Length of a large vector.
MATRIX = 16384  # Side of a large matrix.
IMAGE = 8192  # Side of an image.
PEER_TIMEOUT_S = 60


@dataclass(frozen=True)
class Bench:
    """A workload: its inputs, and each peer's way to compute it."""

    inputs: Sequence[torch.Tensor]
    peers: Peers


WORKLOADS: dict[str, Callable[[], Bench]] = {}


def workload(make: Callable[[], Bench]) -> Callable[[], Bench]:
    WORKLOADS[make.__name__] = make
    return make


# ---- Writing one function for several peers ----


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


# ---- Stencils (all are correlations with a zero border) ----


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


# ---- Element-wise operations, reductions and data movement ----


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


def contiguous(x: Array) -> Array:
    return x.contiguous() if isinstance(x, torch.Tensor) else x.copy()


@workload
def copy3d() -> Bench:
    peers = all_peers(lambda x: contiguous(x[3:-3, 3:-3, 3:-3]))
    return Bench([rand(640, 640, 640)], peers)


@workload
def transpose() -> Bench:
    return Bench([rand(MATRIX, MATRIX)], all_peers(lambda x: contiguous(x.T)))


# ---- Signal processing ----


@workload
def convolve1() -> Bench:
    n, stencil = 2**26, Stencil.random(65)
    peers = stencil_peers(lambda apply, x: apply(stencil, x))
    peers["cupy:oaconvolve"] = lambda x: cp_signal.oaconvolve(x, stencil.cupy[::-1], "same")
    return Bench([rand(n)], peers)


@workload
def convolve2_5() -> Bench:
    stencil = Stencil.random(5, 5)
    peers = stencil_peers(lambda apply, x: apply(stencil, x[1:-1, 1:-1]))
    return Bench([rand(IMAGE + 2, IMAGE + 2)], peers)


@workload
def convolve2_17() -> Bench:
    stencil = Stencil.random(17, 17)
    peers = stencil_peers(lambda apply, x: apply(stencil, x))
    peers["cupy:fft"] = lambda x: cp_signal.fftconvolve(x, stencil.cupy[::-1, ::-1], "same")
    return Bench([rand(IMAGE, IMAGE)], peers)


@workload
def convolve2_sep() -> Bench:
    stencils = [Stencil.random(1, 15), Stencil.random(15, 1)]
    peers = stencil_peers(lambda apply, x: chain(apply, stencils, x))
    return Bench([rand(IMAGE, IMAGE)], peers)


@workload
def convolve3() -> Bench:
    n, stencil = 384, Stencil.random(5, 5, 5)
    peers = stencil_peers(lambda apply, x: apply(stencil, x))
    return Bench([rand(n, n, n)], peers)


# ---- Linear algebra ----


@workload
def matmul() -> Bench:
    n = 8192
    peers = {"cupy": cp.matmul, "torch": torch.matmul, "jax": jax.jit(jnp.matmul)}
    return Bench([rand(n, n), rand(n, n)], peers)


# ---- Pipelines ----


@workload
def P_pi() -> Bench:
    inside = fused(lambda x, y: x * x + y * y < 1)

    def estimate(x: Array, y: Array) -> Array:
        return inside(x, y).sum() * (4 / VECTOR)

    def with_torch() -> Array:
        return estimate(rand(VECTOR), rand(VECTOR))

    @jax.jit
    def with_jax(key: Array) -> Array:
        return estimate(*(jax.random.uniform(k, (VECTOR,)) for k in jax.random.split(key)))

    peers: Peers = {
        "cupy": lambda: estimate(*cp.random.rand(2, VECTOR, dtype=cp.float32)),
        "torch": with_torch,
        "compile": compiled(with_torch),
        "jax": functools.partial(with_jax, jax.random.key(0)),
    }
    return Bench([], peers)


@workload
def P_heat() -> Bench:
    average = fused(lambda a, b, c, d: 0.25 * (a + b + c + d))

    def interior(u: Array) -> Array:
        return average(u[:-2, 1:-1], u[2:, 1:-1], u[1:-1, :-2], u[1:-1, 2:])

    def in_place(u: Array) -> Array:
        u[1:-1, 1:-1] = interior(u)
        return u

    def masked(u: Array) -> Array:
        i = jnp.arange(IMAGE)
        inner = (i > 0) & (i < IMAGE - 1)
        return jnp.where(inner[:, None] & inner, jnp.pad(interior(u), 1), u)

    steps = 20
    peers = eager_peers(iterated(in_place, steps)) | {
        "compile": iterated(compiled(in_place), steps),
        "compile:clone": iterated(compiled(lambda u: in_place(u.clone())), steps),
        "jax": jax_loop(lambda u: u.at[1:-1, 1:-1].set(interior(u)), steps),
        "jax:masked": iterated(jax.jit(masked), steps),
    }
    return Bench([rand(IMAGE, IMAGE)], peers)


@workload
def P_life() -> Bench:
    box = Stencil(np.ones((3, 3)))
    half_box = box.tensor.half()[None, None]
    rule = fused(lambda total, x: cast((total == 3) | ((total == 4) & (x == 1)), "uint8"))

    def taps(x: Array) -> Array:
        views = shifted_views(x, (3, 3))
        return rule(sum(views[1:], views[0]), x)

    def conv2d(x: Array) -> Array:
        return rule(F.conv2d(x.half()[None], half_box, padding=1)[0], x)

    steps = 20
    peers = {
        "cupy:conv": iterated(lambda x: rule(box.library(x), x), steps),
        "torch:conv": iterated(conv2d, steps),
        "torch:taps": iterated(taps, steps),
        "compile:taps": iterated(compiled(taps), steps),
        "jax:taps": iterated(jax.jit(taps), steps),
    }
    return Bench([cast(rand(IMAGE, IMAGE) < 0.4, "uint8")], peers)


@workload
def P_edges() -> Bench:
    sobel = np.outer([1, 2, 1], [-1, 0, 1])
    sobel_x, sobel_y = Stencil(sobel), Stencil(sobel.T)
    gray = fused(lambda r, g, b: 0.299 * r + 0.587 * g + 0.114 * b)
    strong = fused(lambda x, y: cast(namespace(x).sqrt(x * x + y * y) > 0.2, "uint8"))

    def edges(apply: Fn, blur: Sequence[Stencil], rgb: Array) -> Array:
        smooth = chain(apply, blur, gray(rgb[0], rgb[1], rgb[2]))
        return strong(apply(sobel_x, smooth), apply(sobel_y, smooth))

    return Bench([rand(3, IMAGE, IMAGE)], gaussian_peers(edges))


@workload
def P_harris() -> Bench:
    diff_x, diff_y = Stencil([[-0.5, 0, 0.5]]), Stencil([[-0.5], [0], [0.5]])
    products = fused(lambda x, y: (x * x, x * y, y * y))
    response = fused(lambda xx, xy, yy: xx * yy - xy * xy - 0.04 * (xx + yy) * (xx + yy))

    def harris(apply: Fn, blur: Sequence[Stencil], x: Array) -> Array:
        tensor = products(apply(diff_x, x), apply(diff_y, x))
        return response(*[chain(apply, blur, part) for part in tensor])

    return Bench([rand(IMAGE, IMAGE)], gaussian_peers(harris))


@workload
def P_softmax() -> Bench:
    exp_difference = fused(lambda x, top: namespace(x).exp(x - top))

    def softmax(x: Array) -> Array:
        e = exp_difference(x, namespace(x).amax(x, 1)[:, None])
        return e / e.sum(1)[:, None]

    peers = all_peers(softmax) | {"torch:builtin": lambda x: x.softmax(1)}
    return Bench([rand(262144, 1024)], peers)


@workload
def P_kmeans() -> Bench:
    def nearest(points: Array, means: Array) -> Array:
        return ((points[:, None] - means) ** 2).sum(2).argmin(1)

    def gemm(points: Array, means: Array, ids: Array) -> Any:
        labels = nearest(points, means)
        members = cast(labels[:, None] == ids, "float32")
        return members.T @ points / members.sum(0)[:, None], labels

    def masked(points: Array, means: Array, ids: Array) -> Any:
        labels = nearest(points, means)
        members = (labels[:, None] == ids)[:, :, None]
        return (members * points[:, None]).sum(0) / members.sum(0), labels

    n, dims, k = 2**22, 16, 32
    inputs = [rand(n, dims), rand(k, dims), torch.arange(k, device="cuda", dtype=torch.int32)]
    peers = all_peers(gemm, ":gemm") | compiler_peers(masked, ":masked")
    return Bench(inputs, peers)


@workload
def P_nbody() -> Bench:
    def pair(x: Array, y: Array, z: Array, xj: Array, yj: Array, zj: Array, mass: Array) -> Any:
        dx, dy, dz = xj - x, yj - y, zj - z
        r2 = dx * dx + dy * dy + dz * dz + 1e-3
        xp = namespace(x)
        inverse = r2.rsqrt() if xp is torch else 1 / xp.sqrt(r2)
        weight = mass * inverse * inverse * inverse
        return weight * dx, weight * dy, weight * dz

    pairs = fused(pair)

    def accelerations(x: Array, y: Array, z: Array, mass: Array) -> Any:
        return tuple(a.sum(1) for a in pairs(x[:, None], y[:, None], z[:, None], x, y, z, mass))

    n = 32768
    return Bench([rand(n) for _ in range(4)], all_peers(accelerations))


@workload
def S_small() -> Bench:
    def step(x: Array) -> Array:
        return x * 0.999 + 0.001

    steps, offset = 1000, torch.tensor(0.001, device="cuda")
    adds = iterated(lambda x: torch.add(offset, x, alpha=0.999), steps)
    peers = eager_peers(iterated(step, steps)) | {
        "cupy:fuse": iterated(cp.fuse(step), steps),
        "torch:add": adds,
        "torch:graph": cuda_graph(adds),
        "compile": iterated(compiled(step), steps),
        "jax": iterated(jax.jit(step), steps),
    }
    return Bench([rand(1024)], peers)


# ---- Measuring ----


def to_peer(peer: str, x: torch.Tensor) -> Array:
    """A private copy of `x` in the peer's array type."""
    torch.cuda.synchronize()
    if peer.startswith("cupy"):
        return cp.from_dlpack(x).copy()
    if peer.startswith("jax"):
        return jnp.from_dlpack(x).copy().block_until_ready()
    return x.clone()


def time_calls(run: Callable[[], Any], count: int) -> tuple[float, Any]:
    """Milliseconds per call over `count` calls with one synchronisation, and the last result."""
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count - 1):
        run()
    result = jax.block_until_ready(run())
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1e3 / count, result


def median_ms(run: Callable[[], Any]) -> float:
    """Short calls are timed in batches, so that the synchronisation does not count."""
    estimate = min(time_calls(run, 1)[0] for _ in range(2))
    batch = max(1, min(20, int(10 / estimate)))
    samples = max(3, min(15, int(300 / (estimate * batch))))
    return statistics.median(time_calls(run, batch)[0] for _ in range(samples))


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
