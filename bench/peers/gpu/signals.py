"""Filters and transforms. Convolution is timed as correlation, with the filter flipped."""

from __future__ import annotations

import math
from typing import Any

import cupy as cp
import cupyx.scipy.signal as cp_signal
import jax
import jax.numpy as jnp
import numpy as np
import scipy.signal
import torch
import torchaudio

from .forms import IMAGE, Array, Bench, Fn, Stencil, chain, pad, rand, stencil_peers, workload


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


def iir_bench(x: torch.Tensor, jax_filter: Fn) -> Bench:
    b, a = (c.astype(np.float32) for c in scipy.signal.butter(4, 0.25))
    cp_b, cp_a, cp_sos = (cp.asarray(c, "float32") for c in (b, a, scipy.signal.tf2sos(b, a)))
    torch_b, torch_a = (torch.tensor(c, device="cuda") for c in (b, a))
    peers = {
        "cupy:lfilter": lambda x: cp_signal.lfilter(cp_b, cp_a, x),
        "cupy:sosfilt": lambda x: cp_signal.sosfilt(cp_sos, x),
        "torch": lambda x: torchaudio.functional.lfilter(x, torch_a, torch_b, clamp=False),
        "jax": jax.jit(lambda x: jax_filter(b, a, x)),
    }
    return Bench([x], peers)


@workload
def iir_batch() -> Bench:
    def sequential(b: Any, a: Any, x: Array) -> Array:
        def step(z: list[Array], sample: Array) -> tuple[list[Array], Array]:
            y = b[0] * sample + z[0]
            return [b[i] * sample - a[i] * y + zi for i, zi in enumerate([*z[1:], 0], 1)], y

        return jax.lax.scan(step, [jnp.zeros(len(x))] * 4, x.T, unroll=16)[1].T

    return iir_bench(rand(4096, 16384), sequential)


@workload
def iir_long() -> Bench:
    def doubling(b: Any, a: Any, x: Array) -> Array:
        """Scan the state-space form in log2(n) passes."""
        transition = np.eye(4, k=1)
        transition[:, 0] = -a[1:]
        z = (b[1:] - a[1:] * b[0])[:, None] * x
        for level in range(math.ceil(math.log2(len(x)))):
            power = np.linalg.matrix_power(transition, 2**level).astype(np.float32)
            earlier = pad(z[:, : -(2**level)], [(0, 0), (2**level, 0)])
            z += sum(power[:, i, None] * earlier[i] for i in range(4))
        return b[0] * x + pad(z[0, :-1], [(1, 0)])

    return iir_bench(rand(2**24), doubling)


@workload
def fft2() -> Bench:
    peers = {"cupy": cp.fft.fft2, "torch": torch.fft.fft2, "jax": jax.jit(jnp.fft.fft2)}
    x = torch.view_as_complex(rand(IMAGE, IMAGE, 2))
    return Bench([x], peers)
