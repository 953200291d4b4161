"""Images and matching."""

from typing import Any

import cv2
import jax
import jax.numpy as jnp
import numpy as np
import scipy.ndimage
import torch.nn.functional as F

from .forms import Array, Peers, array_peers, f32, jitted, on_torch, rand, rng, workload


@workload
def unwrap() -> Peers:
    def from_blocks(x: Array) -> Array:
        blocks = x.reshape(512, 4, 512, 4).transpose(0, 2, 1, 3)
        wide = jnp.concatenate([blocks[:, :-1], blocks[:, 1:]], 3)
        return jnp.concatenate([wide[:-1], wide[1:]], 2)

    x = rand(2048, 2048)
    yield "numpy", lambda: np.lib.stride_tricks.sliding_window_view(x, (8, 8))[::4, ::4].copy()
    yield "torch", on_torch(lambda x: x.unfold(0, 8, 4).unfold(1, 8, 4).contiguous(), x)
    yield "jax", jitted(from_blocks, x)


@workload
def wrap() -> Peers:
    def quarters(windows: Array) -> Array:
        for i, j in np.ndindex(2, 2):
            yield i, j, windows[:, :, 4 * i : 4 * i + 4, 4 * j : 4 * j + 4].transpose(0, 2, 1, 3)

    def add_in_place() -> Array:
        out = np.zeros((512, 4, 512, 4), f32)
        for i, j, part in quarters(windows):
            out[i : 511 + i, :, j : 511 + j] += part
        return out

    def add_padded(windows: Array) -> Array:
        return sum(
            jnp.pad(p, ((i, 1 - i), (0, 0), (j, 1 - j), (0, 0))) for i, j, p in quarters(windows)
        )

    windows = rand(511, 511, 8, 8)
    yield "numpy", add_in_place
    # fold gets its own layout (window elements on the slow axis), prepared outside the timing.
    yield (
        "torch",
        on_torch(lambda w: F.fold(w, (2048, 2048), 8, stride=4), windows.reshape(-1, 64).T.copy()),
    )
    yield "jax", jitted(add_padded, windows)


@workload(check=False)
def rgb2hsv() -> Peers:
    def planar(xp: Any, rgb: Array) -> Array:
        r, g, b = rgb
        high = xp.maximum(xp.maximum(r, g), b)
        delta = high - xp.minimum(xp.minimum(r, g), b)
        hue = xp.where(high == r, g - b, xp.where(high == g, b - r + 2 * delta, r - g + 4 * delta))
        hue = xp.where(delta > 0, hue / (6 * delta), 0.0)
        return xp.where(hue < 0, hue + 1, hue), xp.where(high > 0, delta / high, 0.0), high

    x = rand(2048, 2048, 3)
    yield "opencv", lambda: cv2.cvtColor(x, cv2.COLOR_RGB2HSV)
    yield from array_peers(planar, rand(3, 2048, 2048), compiled=True)


def smooth_noise(sigma: float, n: int = 2048) -> Array:
    return cv2.GaussianBlur(np.random.default_rng(1).random((n, n), dtype=f32), (0, 0), sigma)


def regions_image() -> Array:
    x = smooth_noise(2.0)
    return (x > np.median(x)).astype(np.uint8)


def fast_image() -> Array:
    """Returns a u8 image and the threshold at which about 0.5% of its pixels are corners."""

    def miss(threshold: int) -> Array:
        return abs(len(cv2.FastFeatureDetector_create(threshold).detect(x)) / x.size - 0.005)

    x = cv2.normalize(smooth_noise(1.5), None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    return x, min(range(30, 60), key=miss)


@workload
def regions() -> Peers:
    x = regions_image()  # Both peers build the label image; the count is what is compared.
    yield "scipy", lambda: scipy.ndimage.label(x, np.ones((3, 3)))[1]
    yield "opencv", lambda: cv2.connectedComponents(x, connectivity=8)[0] - 1


@workload
def fast() -> Peers:
    x, threshold = fast_image()
    detector = cv2.FastFeatureDetector_create(threshold, True, cv2.FAST_FEATURE_DETECTOR_TYPE_9_16)
    yield "opencv", lambda: len(detector.detect(x))


@workload
def medfilt() -> Peers:
    x = rand(2048, 2048)
    yield "opencv", lambda: cv2.medianBlur(x, 5)
    yield "scipy", lambda: scipy.ndimage.median_filter(x, 5, mode="nearest")


@workload
def dilate() -> Peers:
    def running_max(x: Array, window: tuple[int, int]) -> Array:
        return jax.lax.reduce_window(x, -jnp.inf, jax.lax.max, window, (1, 1), "SAME")

    x, box = rand(2048, 2048), np.ones((7, 7), np.uint8)
    yield "opencv", lambda: cv2.dilate(x, box)
    yield "scipy", lambda: scipy.ndimage.maximum_filter(x, 7)
    yield "torch", on_torch(lambda x: F.max_pool2d(x[None], 7, 1, 3), x)
    yield "jax", jitted(lambda x: running_max(running_max(x, (1, 7)), (7, 1)), x)


@workload
def nearest_ssd() -> Peers:
    query, train = rand(1024, 128), rand(16384, 128)
    yield from array_peers(
        lambda xp, q, t: ((-2 * q) @ t.T + (t * t).sum(1)).argmin(1), query, train
    )
    yield (
        "opencv",
        lambda: cv2.batchDistance(query, train, cv2.CV_32F, normType=cv2.NORM_L2SQR, K=1)[1],
    )


@workload
def nearest_hamming() -> Peers:
    def signs(bits: Array) -> Array:
        return np.unpackbits(bits, axis=1).astype(f32) * 2 - 1

    def popcount(q: Array, t: Array) -> Array:
        return jnp.argmin(sum(jax.lax.population_count(q[:, None, w] ^ t[w]) for w in range(8)), 1)

    query, train = (rng.integers(256, size=(n, 32), dtype=np.uint8) for n in (2048, 16384))
    yield (
        "opencv",
        lambda: cv2.batchDistance(query, train, cv2.CV_32S, normType=cv2.NORM_HAMMING, K=1)[1],
    )
    yield "numpy/gemm", lambda: (signs(query) @ signs(train).T).argmax(1)
    yield "jax", jitted(popcount, query.view(np.uint32), train.view(np.uint32).T.copy())
