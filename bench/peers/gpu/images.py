"""Images and matching."""

from __future__ import annotations

import functools
import itertools
from typing import Any

import cupy as cp
import cupyx.scipy.ndimage as cp_ndimage
import jax
import jax.numpy as jnp
import numpy as np
import torch
import torch.nn.functional as F

from .forms import (
    IMAGE,
    Array,
    Bench,
    all_peers,
    cast,
    compiled,
    compiler_peers,
    fused,
    namespace,
    pad,
    rand,
    shifted_views,
    workload,
)

WINDOWS = (IMAGE - 8) // 4 + 1  # 8x8 windows at stride 4, along each axis.


@workload
def unwrap() -> Bench:
    def strided(x: Array) -> Array:
        return cp.lib.stride_tricks.sliding_window_view(x, (8, 8))[::4, ::4].copy()

    def unfold(x: Array) -> Array:
        return x.unfold(0, 8, 4).unfold(1, 8, 4).contiguous()

    def gather(x: Array) -> Array:
        i = 4 * jnp.arange(WINDOWS)[:, None] + jnp.arange(8)
        return x[i[:, None, :, None], i[None, :, None, :]]

    peers = {"cupy": strided, "torch": unfold, "compile": compiled(unfold), "jax": jax.jit(gather)}
    return Bench([rand(IMAGE, IMAGE)], peers)


@workload
def wrap() -> Bench:
    def quadrants(windows: Array) -> Array:
        parts = [
            pad(
                windows[:, :, i : i + 4, j : j + 4].swapaxes(1, 2).reshape(IMAGE - 4, IMAGE - 4),
                [(i, 4 - i), (j, 4 - j)],
            )
            for i, j in itertools.product((0, 4), (0, 4))
        ]
        return sum(parts[1:], parts[0])

    peers = all_peers(quadrants)
    peers["torch:fold"] = lambda w: F.fold(w.reshape(-1, 64).T, (IMAGE, IMAGE), 8, stride=4)
    return Bench([rand(WINDOWS, WINDOWS, 8, 8)], peers)


@workload
def rgb2hsv() -> Bench:
    def convert(r: Array, g: Array, b: Array) -> Any:
        xp = namespace(r)
        value = xp.maximum(xp.maximum(r, g), b)
        chroma = value - xp.minimum(xp.minimum(r, g), b)
        sixths = xp.where(
            value == r, g - b, xp.where(value == g, b - r + 2 * chroma, r - g + 4 * chroma)
        )
        hue = sixths / (6 * chroma + 1e-30)
        return xp.where(hue < 0, hue + 1, hue), chroma / (value + 1e-30), value

    return Bench([rand(IMAGE, IMAGE) for _ in range(3)], all_peers(fused(convert)))


@workload
def regions() -> Bench:
    smooth = torch.from_dlpack(cp_ndimage.gaussian_filter(cp.from_dlpack(rand(IMAGE, IMAGE)), 3))
    peers = {"cupy": lambda mask: cp_ndimage.label(mask, np.ones((3, 3)))[0]}
    return Bench([smooth > smooth.median()], peers)


def sorting_network(n: int) -> list[tuple[int, int]]:
    """Batcher's odd-even merge sort, as compare-exchange pairs."""
    return [
        (i, i + k)
        for level in range((n - 1).bit_length())
        for k in (2**e for e in range(level, -1, -1))
        for j in range(k % 2**level, n - k, 2 * k)
        for i in range(j, min(j + k, n - k))
        if i >> (level + 1) == (i + k) >> (level + 1)
    ]


@workload
def medfilt() -> Bench:
    pairs = sorting_network(25)

    def network(x: Array) -> Array:
        xp, v = namespace(x), shifted_views(x, (5, 5))
        for i, j in pairs:
            v[i], v[j] = xp.minimum(v[i], v[j]), xp.maximum(v[i], v[j])
        return v[12]

    peers = {
        "cupy": lambda x: cp_ndimage.median_filter(x, 5, mode="constant"),
        "torch": lambda x: torch.stack(shifted_views(x, (5, 5)), -1).median(-1).values,
    } | compiler_peers(network, ":network")
    return Bench([rand(IMAGE, IMAGE)], peers)


@workload
def dilate() -> Bench:
    def separable(x: Array) -> Array:
        for window in ((1, 7), (7, 1)):
            x = functools.reduce(namespace(x).maximum, shifted_views(x, window))
        return x

    def pool(x: Array) -> Array:
        return F.max_pool2d(F.max_pool2d(x[None], (1, 7), 1, (0, 3)), (7, 1), 1, (3, 0))

    def reduce_window(x: Array) -> Array:
        return jax.lax.reduce_window(x, -np.inf, jax.lax.max, (7, 7), (1, 1), "SAME")

    peers = {
        "cupy": lambda x: cp_ndimage.maximum_filter(x, 7, mode="constant"),
        "torch": pool,
        "jax:reduce_window": jax.jit(reduce_window),
    } | compiler_peers(separable, ":taps-sep")
    return Bench([rand(IMAGE, IMAGE)], peers)


@workload
def nearest_ssd() -> Bench:
    q, n, dims = 8192, 131072, 128
    peers = all_peers(lambda a, b: ((b * b).sum(1) + (-2 * a) @ b.T).argmin(1))
    peers["torch:addmm"] = lambda a, b: torch.addmm((b * b).sum(1), a, b.T, alpha=-2).argmin(1)
    return Bench([rand(q, dims), rand(n, dims)], peers)


@workload
def nearest_hamming() -> Bench:
    def signs(words: Array, shifts: Array) -> Array:
        return cast((words[:, :, None] >> shifts & 1) * 2 - 1, "float16").reshape(-1, 256)

    def gemm(a: Array, b: Array, shifts: Array) -> Array:
        """Exact: every sum of 256 signs fits a float16."""
        return (signs(a, shifts) @ signs(b, shifts).T).argmax(1)

    def popcount(a: Array, b: Array, _: Array) -> Array:
        return jnp.argmin(
            sum(jax.lax.population_count(a[:, i, None] ^ b[:, i]) for i in range(8)), 1
        )

    q, n = 16384, 262144
    a, b = (torch.randint(-(2**31), 2**31, (rows, 8), device="cuda").int() for rows in (q, n))
    shifts = torch.arange(32, device="cuda", dtype=torch.int32)
    peers = all_peers(gemm, ":gemm16") | {"jax:popcount": jax.jit(popcount)}
    return Bench([a, b, shifts], peers)  # xor, popcount and add.
