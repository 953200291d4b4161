"""Programs of several operations."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import cupy as cp
import jax
import jax.numpy as jnp
import numpy as np
import torch
import torch.nn.functional as F

from .forms import (
    IMAGE,
    VECTOR,
    Array,
    Bench,
    Fn,
    Peers,
    Stencil,
    all_peers,
    cast,
    chain,
    compiled,
    compiler_peers,
    cuda_graph,
    eager_peers,
    fused,
    gaussian_peers,
    iterated,
    jax_loop,
    namespace,
    rand,
    shifted_views,
    workload,
)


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
