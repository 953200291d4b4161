"""The inputs that operations.txt names. Every interface and the peer get the same values.

Shapes are NumPy's, so the last axis is the fastest, and is ArrayFire's axis 0.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

TYPES = {"f32": np.float32, "f64": np.float64, "u8": np.uint8, "c32": np.complex64}


def _prime_from(number: int) -> int:
    while any(number % factor == 0 for factor in range(2, math.isqrt(number) + 1)):
        number += 1
    return number


SHAPES: dict[str, Callable[[int], tuple[int, ...]]] = {
    "dense": lambda count: (math.isqrt(count),) * 2,
    "strided": lambda count: (math.isqrt(count),) * 2,
    "3xN": lambda count: (count // 3, 3),
    "Nx3": lambda count: (3, count // 3),
    "prime": lambda count: (_prime_from(math.isqrt(count)),) * 2,
    "tiny": lambda count: (count // 16, 4, 4),
}


@dataclass(frozen=True)
class Setting:
    """What inputs are made for."""

    shape: tuple[int, ...]
    dtype: Any

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def side(self) -> int:
        return self.shape[-1]

    def noise(self, shape: Any = None, seed: int = 0, dtype: Any = None) -> Any:
        dtype, generator = np.dtype(dtype or self.dtype), np.random.default_rng(seed)
        shape = self.shape if shape is None else shape
        if dtype.kind == "u":
            return generator.integers(1, 255, shape, dtype)
        if dtype.kind == "c":
            return generator.random((*np.atleast_1d(shape), 2), np.float32).view(dtype)[..., 0]
        return generator.random(shape, dtype)

    def numbers(self, limit: int, shape: Any, seed: int = 3) -> Any:
        return np.random.default_rng(seed).integers(0, limit, shape, np.int32)

    def cube(self, dtype: Any = None) -> Any:
        return self.noise((round(self.count ** (1 / 3)),) * 3, dtype=dtype)


def _definite(s: Setting) -> Any:
    a = (s.noise() - 0.5) / s.side
    return (a + a.mT.conj() + np.eye(s.side)).astype(s.dtype)


def _picture(s: Setting) -> Any:
    from scipy import ndimage

    smooth = ndimage.gaussian_filter(s.noise(dtype=np.float32), 2)
    return np.clip(128 + 1000 * (smooth - 0.5), 0, 255).astype(s.dtype)


def _png(s: Setting) -> str:
    import cv2

    cv2.imwrite("input.png", _picture(Setting(s.shape, np.uint8)))
    return "input.png"


def _sparse(s: Setting, side: int, seed: int) -> Any:
    """Eight entries in each row."""
    from scipy import sparse

    parts = s.noise(8 * side), s.numbers(side, 8 * side, seed), np.arange(0, 8 * side + 1, 8, "i")
    matrix = sparse.csr_array(parts, (side, side))
    matrix.sum_duplicates()
    return matrix


def _along(axis: int) -> dict[str, Callable[[Setting], Any]]:
    def length(s: Setting) -> int:
        return s.shape[-1 - axis]

    def outline(s: Setting) -> Any:
        return np.zeros(s.shape, np.uint32).max(-1 - axis, keepdims=True)

    return {
        f"line{axis}": lambda s: s.noise((length(s),) + (1,) * axis),
        f"keys{axis}": lambda s: np.cumsum(s.numbers(8, length(s)) == 0, dtype=np.int32),
        f"places{axis}": lambda s: np.random.default_rng(4).permutation(length(s)).astype("i"),
        f"picks{axis}": lambda s: s.numbers(length(s), s.shape),
        f"lengths{axis}": lambda s: outline(s) + length(s) - 1,
    }


_COMPLEX = {np.float32: np.complex64, np.float64: np.complex128}

# In the shape "strided", each of these is every other element of a larger array.
VIEWED: dict[str, Callable[[Setting], Any]] = {
    "x": lambda s: s.noise(),
    "y": lambda s: s.noise(seed=1),
    "above": lambda s: s.noise() + 1,
    "near": lambda s: (1 + (s.noise() - 0.5) / 1e4).astype(s.dtype),
    "wave": lambda s: s.noise(dtype=np.complex64).astype(_COMPLEX[s.dtype]),
    "waves": lambda s: s.cube(np.complex64).astype(_COMPLEX[s.dtype]),
    "mask": lambda s: s.numbers(2, s.shape) == 0,
    "v": lambda s: s.noise(s.count),
    "w": lambda s: s.noise(s.count, 1),
    "a": _definite,
    "b": lambda s: s.noise(),
    "volume": lambda s: s.cube(),
    "rgb": lambda s: s.noise((3, max(s.shape[0] // 3, 1), s.side)),
    "pixels": lambda s: s.noise((max(s.shape[0] // 3, 1), s.side, 3)),
    "picture": _picture,
}
ARRAYS: dict[str, Callable[[Setting], Any]] = {
    **VIEWED,
    **_along(0),
    **_along(1),
    "z": lambda s: s.noise(seed=2),
    "small": lambda s: s.numbers(8, s.shape).astype(s.dtype),
    "weights": lambda s: s.noise(seed=1, dtype=np.float32),
    "labels": lambda s: s.numbers(8, s.shape) // 7,
    "sink": lambda s: s.noise(s.count),
    "spots": lambda s: s.numbers(s.count, s.count),
    "ascending": lambda s: np.sort(s.noise(s.count, 1)),
    "between": lambda s: np.linspace(0, s.count - 2, s.count, dtype=np.finfo(s.dtype).dtype),
    "across": lambda s: s.noise(dtype=np.float32) * (s.side - 1),
    "taps": lambda s: s.noise(5),
    "feedback": lambda s: np.array([1, -0.5, 0.25, -0.1, 0.05]).astype(s.dtype),
    "square3": lambda s: s.noise((3, 3)),
    "square5": lambda s: s.noise((5, 5)),
    "cube": lambda s: s.noise((3, 3, 3)),
    "affine": lambda s: np.array([[0.99, 0.1, 0], [-0.1, 0.99, 0]], np.float32),
    "seed": lambda s: np.array([s.side // 2], np.uint32),
    "column": lambda s: s.noise((*s.shape[:-2], 1, s.side)),
    "pivots": lambda s: np.zeros(s.shape[:-1], "i") + np.arange(1, s.side + 1, dtype="i"),
    "windows": lambda s: s.noise(((s.shape[0] - 1) * (s.side - 1), 4)),
    "layers": lambda s: s.noise((1, 16, s.side // 4, s.side // 4)),
    "filters": lambda s: s.noise((16, 16, 3, 3)),
    "pairs": lambda s: np.stack([s.noise(s.count), s.noise(s.count, 1)], 1),
    "scarce": lambda s: s.noise() * (s.numbers(20, s.shape) == 0),
    "values": lambda s: s.noise(s.count),
    "row_numbers": lambda s: s.numbers(s.side, s.count),
    "column_numbers": lambda s: s.numbers(s.side, s.count, 5),
    "csr": lambda s: _sparse(s, s.count // 8, 1),
    "other": lambda s: _sparse(s, s.count // 8, 2),
    "narrow": lambda s: _sparse(s, s.side, 1),
    "operand": lambda s: s.noise(s.count // 8),
}

# What stays on the host.
PLAIN: dict[str, Callable[[Setting], Any]] = {
    "shape": lambda s: s.shape,
    "dtype": lambda s: np.dtype(s.dtype),
    "count": lambda s: s.count,
    "rows": lambda s: s.shape[-1],
    "columns": lambda s: s.shape[-2],
    "host_bytes": lambda s: s.noise(dtype=np.uint8),
    "png": _png,
    "starts": lambda s: lambda keys: np.flatnonzero(np.diff(keys, prepend=-1)),
}


@functools.lru_cache(maxsize=8)
def make(name: str, setting: Setting, is_strided: bool) -> Any:
    """An input, or for a strided one, the array that has it at `[..., 1::2]`."""
    value = (ARRAYS | PLAIN)[name](setting)
    return np.repeat(value, 2, axis=-1) if is_strided else value
