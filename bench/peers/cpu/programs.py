"""Programs of several operations."""

from typing import Any

import cv2
import jax
import jax.numpy as jnp
import numexpr as ne
import numpy as np
import torch
import torch.nn.functional as F

from .forms import (
    ZERO_BORDER,
    Array,
    Fn,
    Peers,
    array_peers,
    correlate,
    f32,
    jitted,
    on_torch,
    rand,
    separable,
    workload,
)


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
