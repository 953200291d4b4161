"""Filters and transforms. Convolution is timed as correlation, with the filter flipped."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cv2
import jax.numpy as jnp
import numpy as np
import scipy.fft
import scipy.ndimage
import scipy.signal
import torch

from . import THREADS
from .forms import (
    ZERO_BORDER,
    Array,
    Peers,
    array_peers,
    correlate,
    f32,
    jitted,
    on_torch,
    rand,
    separable,
    torch_correlate,
    workload,
)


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


POOL = ThreadPoolExecutor(THREADS)


def iir_peers(x: Array) -> Peers:
    b, a = (c.astype(f32) for c in scipy.signal.butter(4, 0.2))
    sos = scipy.signal.butter(4, 0.2, output="sos").astype(f32)
    yield "scipy/lfilter", lambda: scipy.signal.lfilter(b, a, x)
    yield "scipy/sosfilt", lambda: scipy.signal.sosfilt(sos, x)
    if x.ndim == 2:
        yield (
            "scipy/sosfilt+threads",
            lambda: list(
                POOL.map(lambda part: scipy.signal.sosfilt(sos, part), np.array_split(x, THREADS))
            ),
        )


@workload
def iir_batch() -> Peers:
    yield from iir_peers(rand(256, 16384))


@workload
def iir_long() -> Peers:
    yield from iir_peers(rand(2**22))


@workload
def fft2() -> Peers:
    pairs = rand(2048, 2048, 2) - 0.5
    x = pairs.view(np.complex64)[..., 0]
    yield from array_peers(lambda xp, x: xp.fft.fft2(x), x)
    yield "scipy", lambda: scipy.fft.fft2(x)
    yield "opencv", lambda: cv2.dft(pairs).view(np.complex64)
