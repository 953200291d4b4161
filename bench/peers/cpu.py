"""The CPU workloads in the fastest forms found for NumPy, SciPy, OpenCV, numexpr, PyTorch and JAX.

Each workload yields (peer, callable) pairs. Unless it opts out, every result is compared with the
first peer's. The peers are fastest with tcmalloc, which spares them page faults, and SLEEF, without
which torch.compile falls back to scalar code; `make bench` preloads both.
"""

import os

THREADS = len(os.sched_getaffinity(0))
for _name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_name, None)
for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMEXPR_NUM_THREADS"):
    os.environ[_name] = str(THREADS)
os.environ["JAX_PLATFORMS"] = "cpu"  # JAX sizes its pool from the CPU affinity mask.

import functools
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import jax
import jax.numpy as jnp
import numexpr as ne
import numpy as np
import scipy.fft
import scipy.ndimage
import scipy.signal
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


# Helpers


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


# Element-wise, reductions, data movement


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


# Signal and image processing. Filters are pre-flipped, so convolution is timed as correlation.


@workload
def convolve1() -> Peers:
    x, taps = rand(2**22), rand(65)
    yield "numpy", lambda: np.correlate(x, taps, "same")
    yield "scipy/ndimage", lambda: scipy.ndimage.correlate1d(x, taps, mode="constant")
    yield "scipy/oaconvolve", lambda: scipy.signal.oaconvolve(x, taps[::-1], "same")
    yield "opencv", lambda: cv2.sepFilter2D(x[None], -1, taps, np.ones(1, f32), **ZERO_BORDER)
    yield "torch", on_torch(torch_correlate, x, taps)
    yield "jax", jitted(lambda x, k: correlate(jnp, x, k), x, taps)


@workload
def convolve2_5() -> Peers:
    x, taps = rand(2050, 2050), rand(5, 5)
    yield "scipy", lambda: scipy.ndimage.correlate(x[1:-1, 1:-1], taps, mode="constant")
    yield "opencv", lambda: cv2.filter2D(x[1:-1, 1:-1], -1, taps, **ZERO_BORDER)
    yield "torch", on_torch(lambda x, k: torch_correlate(x[1:-1, 1:-1], k), x, taps)
    yield "jax", jitted(lambda x, k: correlate(jnp, x[1:-1, 1:-1], k), x, taps)


@workload
def convolve2_17() -> Peers:
    def by_fft(xp: Any, x: Array, kernel: Array) -> Array:
        size = (scipy.fft.next_fast_len(2048 + 16, real=True),) * 2
        return xp.fft.irfft2(xp.fft.rfft2(x, size) * xp.fft.rfft2(kernel, size), size)[
            8:2056, 8:2056
        ]

    x, taps = rand(2048, 2048), rand(17, 17)
    yield "scipy", lambda: scipy.signal.fftconvolve(x, taps[::-1, ::-1], "same")
    yield "opencv", lambda: cv2.filter2D(x, -1, taps, **ZERO_BORDER)
    yield "torch", on_torch(torch_correlate, x, taps)
    yield "torch/fft", on_torch(lambda x, k: by_fft(torch, x, k), x, np.flip(taps).copy())
    yield "jax/fft", jitted(lambda x, k: by_fft(jnp, x, k), x, np.flip(taps))


@workload
def convolve2_sep() -> Peers:
    x, taps, line = rand(2048, 2048), rand(15), scipy.ndimage.correlate1d
    yield "scipy", lambda: line(line(x, taps, 1, mode="constant"), taps, 0, mode="constant")
    yield "opencv", lambda: cv2.sepFilter2D(x, -1, taps, taps, **ZERO_BORDER)
    yield (
        "torch",
        on_torch(lambda x, k: torch_correlate(torch_correlate(x, k[None]), k[:, None]), x, taps),
    )
    yield "jax", jitted(lambda x, k: separable(jnp, x, k, k), x, taps)


@workload
def convolve3() -> Peers:
    x, taps = rand(128, 128, 128), rand(5, 5, 5)
    yield "scipy/ndimage", lambda: scipy.ndimage.correlate(x, taps, mode="constant")
    yield "scipy/fftconvolve", lambda: scipy.signal.fftconvolve(x, np.flip(taps), "same")
    yield "torch", on_torch(torch_correlate, x, taps)
    yield "jax", jitted(lambda x, k: correlate(jnp, x, k), x, taps)


# Linear algebra


@workload
def matmul() -> Peers:
    yield from array_peers(lambda xp, a, b: a @ b, rand(1024, 1024), rand(1024, 1024))


# Programs


@workload(check=False)
def P_pi() -> Peers:
    def inside(x: Array, y: Array) -> Array:
        return (x * x + y * y < 1).sum()

    def with_numpy() -> Array:
        x, y = rand(n), rand(n)
        return np.count_nonzero(x * x + y * y < 1)

    def with_torch() -> Array:
        return inside(torch.rand(n), torch.rand(n))

    def with_jax(seed: Array) -> Array:
        return inside(
            *(jax.random.uniform(key, (n,)) for key in jax.random.split(jax.random.key(seed)))
        )

    n = 2**24
    yield "numpy", with_numpy
    yield "torch", with_torch
    yield "torch.compile", on_torch(with_torch, compiled=True)
    yield "jax", jitted(with_jax, np.uint32(1))


def repeated(step: Fn, state: Any, count: int = 20) -> Array:
    for _ in range(count):
        state = step(state)
    return state


@workload
def P_heat() -> Peers:
    def mean(u: Array) -> Array:
        return 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])

    def step(u: Array) -> Array:
        u[1:-1, 1:-1] = mean(u)
        return u

    def numexpr_step(u: Array) -> Array:
        views = {"n": u[:-2, 1:-1], "s": u[2:, 1:-1], "w": u[1:-1, :-2], "e": u[1:-1, 2:]}
        u[1:-1, 1:-1] = ne.evaluate("(n+s+w+e)*q", views | {"q": f32(0.25)})
        return u

    def jax_step(_: int, u: Array) -> Array:
        return u.at[1:-1, 1:-1].set(mean(u))

    u = rand(2048, 2048)
    yield "numpy", lambda: repeated(step, u.copy())
    yield "numexpr", lambda: repeated(numexpr_step, u.copy())
    yield "torch", on_torch(lambda u: repeated(step, u.clone()), u)
    compiled = torch.compile(step, dynamic=False)
    yield "torch.compile", on_torch(lambda u: repeated(compiled, u.clone()), u)
    yield "jax", jitted(lambda u: jax.lax.fori_loop(0, 20, jax_step, u), u)


@workload
def P_life() -> Peers:
    def step(xp: Any, cells: Array) -> Array:
        p = F.pad(cells, (1, 1, 1, 1)) if xp is torch else xp.pad(cells, 1)
        rows = p[:, :-2] + p[:, 1:-1] + p[:, 2:]
        neighbours = rows[:-2] + rows[1:-1] + rows[2:] - cells
        alive = (neighbours == 3) | ((neighbours == 2) & (cells == 1))
        return alive.to(torch.uint8) if xp is torch else alive.astype(xp.uint8)

    def opencv_step(cells: Array) -> Array:
        total = cv2.boxFilter(cells, -1, (3, 3), normalize=False, **ZERO_BORDER)
        return (((total - cells) | cells) == 3).view(np.uint8)

    cells = (rand(2048, 2048) < 0.3).astype(np.uint8)
    yield "numpy", lambda: repeated(lambda c: step(np, c), cells)
    yield "opencv", lambda: repeated(opencv_step, cells)
    yield "torch", on_torch(lambda c: repeated(lambda c: step(torch, c), c), cells)
    compiled = torch.compile(lambda c: step(torch, c), dynamic=False)
    yield "torch.compile", on_torch(lambda c: repeated(compiled, c), cells)
    yield "jax", jitted(lambda c: jax.lax.fori_loop(0, 20, lambda _, c: step(jnp, c), c), cells)


GAUSS5 = cv2.getGaussianKernel(5, 1.0, cv2.CV_32F).ravel()


@workload
def P_edges() -> Peers:
    def with_opencv() -> Array:
        blurred = cv2.GaussianBlur(
            cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (5, 5), 1.0, **ZERO_BORDER
        )
        dx = cv2.Sobel(blurred, -1, 1, 0, **ZERO_BORDER)
        dy = cv2.Sobel(blurred, -1, 0, 1, **ZERO_BORDER)
        return (cv2.magnitude(dx, dy) > 0.3).view(np.uint8)

    def planar(xp: Any, rgb: Array, gauss: Array, smooth: Array, diff: Array) -> Array:
        blurred = separable(xp, 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2], gauss, gauss)
        dx, dy = separable(xp, blurred, smooth, diff), separable(xp, blurred, diff, smooth)
        return xp.sqrt(dx * dx + dy * dy) > 0.3

    rgb = rand(2048, 2048, 3)
    yield "opencv", with_opencv
    taps = GAUSS5, np.array([1, 2, 1], f32), np.array([-1, 0, 1], f32)
    yield from array_peers(planar, rgb.transpose(2, 0, 1).copy(), *taps, compiled=True)


@workload
def P_harris() -> Peers:
    def with_opencv() -> Array:
        dx = cv2.Sobel(x, -1, 1, 0, ksize=1, scale=0.5, **ZERO_BORDER)
        dy = cv2.Sobel(x, -1, 0, 1, ksize=1, scale=0.5, **ZERO_BORDER)
        a, b, c = (
            cv2.GaussianBlur(p, (5, 5), 1.0, **ZERO_BORDER) for p in (dx * dx, dy * dy, dx * dy)
        )
        return ne.evaluate("a*b - c*c - k*(a+b)**2", {"a": a, "b": b, "c": c, "k": f32(0.04)})

    def response(xp: Any, x: Array, gauss: Array, diff: Array) -> Array:
        dx, dy = correlate(xp, x, diff[None, :]), correlate(xp, x, diff[:, None])
        a, b, c = (separable(xp, p, gauss, gauss) for p in (dx * dx, dy * dy, dx * dy))
        return a * b - c * c - 0.04 * (a + b) * (a + b)

    x = rand(2048, 2048)
    yield "opencv/numexpr", with_opencv
    yield from array_peers(response, x, GAUSS5, np.array([-0.5, 0, 0.5], f32), compiled=True)


@workload
def P_softmax() -> Peers:
    def softmax(xp: Any, x: Array) -> Array:
        e = xp.exp(x - xp.amax(x, 1)[:, None])
        return e / e.sum(1)[:, None]

    yield from array_peers(softmax, rand(16384, 1024), compiled=True)


@workload
def P_kmeans() -> Peers:
    def assign_labels(x: Array, means: Array) -> Array:
        return ((x[:, None, :] - means[None]) ** 2).sum(2).argmin(1)

    def with_numpy() -> Array:
        labels = assign_labels(x, means)
        members = (labels[:, None] == np.arange(k)).astype(f32)
        return labels, members.T @ x / members.sum(0)[:, None]

    def with_torch(x: Array, means: Array) -> Array:
        labels = assign_labels(x, means)
        members = (labels[:, None] == torch.arange(k)).float()
        return labels, members.T @ x / members.sum(0)[:, None]

    def with_jax(x: Array, means: Array) -> Array:
        labels = assign_labels(x, means)
        return labels, jax.ops.segment_sum(x, labels, k) / jnp.bincount(labels, length=k)[:, None]

    k = 32
    x, means = rand(2**18, 16), rand(k, 16)
    yield "numpy", with_numpy
    yield "torch", on_torch(with_torch, x, means)
    yield "torch.compile", on_torch(with_torch, x, means, compiled=True)
    yield "jax", jitted(with_jax, x, means)


@workload
def P_nbody() -> Peers:
    def accelerations(xp: Any, x: Array, y: Array, z: Array, mass: Array) -> Array:
        dx, dy, dz = (c[None, :] - c[:, None] for c in (x, y, z))
        r2 = dx * dx + dy * dy + dz * dz + 1e-3
        inverse = r2.rsqrt() if xp is torch else 1 / xp.sqrt(r2)
        weight = mass * inverse * inverse * inverse
        return tuple((d * weight).sum(1) for d in (dx, dy, dz))

    yield from array_peers(accelerations, *(rand(4096) for _ in range(4)), compiled=True)


@workload
def S_small() -> Peers:
    def loop(step: Fn, x: Array, a: Array, b: Array) -> Array:
        for _ in range(1000):
            x = step(x, a, b)
        return x

    def step(x: Array, a: Array, b: Array) -> Array:
        return x * a + b

    arrays = rand(1024), rand(1024), rand(1024)
    compiled, on_device = jax.jit(step), [jnp.asarray(a) for a in arrays]
    yield "numpy", lambda: loop(step, *arrays)
    yield "torch", on_torch(lambda *a: loop(step, *a), *arrays)
    yield "jax", lambda: loop(compiled, *on_device).block_until_ready()


# Measuring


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
