"""Discrete Fourier transforms of any length.

`n` and `s` are lengths of the signal, to which the input is cut or padded with zeros. `norm` names
the direction that divides by the length; 'ortho' divides both by its square root.
"""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

from numpy.lib.array_utils import normalize_axis_tuple

from . import _core
from ._core import Array
from ._creation import arange
from ._manipulation import moveaxis, roll
from ._types import DeviceLike, DType, as_tuple, complex64, default_float, floating

__all__ = [
    "fft", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifftn", "ifftshift", "ihfft", "irfft",
    "irfftn", "rfft", "rfftfreq", "rfftn",
]  # fmt: skip

Norm: TypeAlias = Literal["backward", "ortho", "forward"]
Numbers: TypeAlias = Sequence[int] | None
_Kind: TypeAlias = Literal["complex", "from real", "to real"]


def _transform(
    x: Array, s: Numbers, axes: Numbers, norm: Norm | None, kind: _Kind, is_inverse: bool
) -> Array:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"norm is 'backward', 'ortho' or 'forward', not {norm!r}")
    if axes is None:
        axes = range(-(x.ndim if s is None else len(s)), 0)
    axes = normalize_axis_tuple(axes, x.ndim)
    rank, own = len(axes), [x.shape[axis] for axis in axes]
    if rank == 0 or (s is not None and len(s) != rank):
        raise ValueError(f"the lengths {s} do not suit the axes {axes}")
    if kind == "to real":
        own[-1] = 2 * (own[-1] - 1)
    lengths = own if s is None else [m if n == -1 else n for m, n in zip(own, s, strict=True)]
    if min(lengths) < 1:
        raise ValueError(f"a transform cannot have the lengths {lengths}")
    divides = (norm == "forward") != is_inverse
    scale = math.prod(lengths) ** (-0.5 if norm == "ortho" else -1.0 if divides else 0.0)

    x = moveaxis(floating(x), axes, range(-rank, 0))
    wanted = [*lengths[:-1], lengths[-1] // 2 + 1] if kind == "to real" else lengths
    if wanted != list(x.shape[-rank:]):
        x = x[(..., *map(slice, wanted))]
        x = _core.pad_end(x, tuple(n - m for m, n in zip(x.shape[-rank:], wanted, strict=True)))
    if kind == "complex":
        x = _core.fourier(x, rank, is_inverse, scale)
    elif kind == "from real":
        x = _core.real_fourier(x, rank, scale)
    else:
        x = _core.cast(x, _core.result_type(x, complex64))
        x = _core.inverse_real_fourier(x, rank, lengths[-1], scale)
    if x.size == 0 and kind != "complex":
        last = lengths[-1] if kind == "to real" else lengths[-1] // 2 + 1
        x = _core.reshape(x, (*x.shape[:-1], last))
    return moveaxis(x, range(-rank, 0), axes)


def _one(n: int | None) -> Numbers:
    if n is not None and n < 1:
        raise ValueError(f"a transform cannot have the length {n}")
    return None if n is None else [n]


def fft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The transform along one axis."""
    return _transform(x, _one(n), [axis], norm, "complex", False)


def ifft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of `fft`."""
    return _transform(x, _one(n), [axis], norm, "complex", True)


def rfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The first `n // 2 + 1` frequencies of a real signal, which determine the rest."""
    return _transform(x, _one(n), [axis], norm, "from real", False)


def irfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of `rfft`. By default the length is even."""
    return _transform(x, _one(n), [axis], norm, "to real", True)


def hfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The real spectrum of a Hermitian signal, from the first half of that."""
    return _transform(_core.conj(x), _one(n), [axis], norm, "to real", False)


def ihfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of `hfft`."""
    return _core.conj(_transform(x, _one(n), [axis], norm, "from real", True))


def fftn(x: Array, /, *, s: Numbers = None, axes: Numbers = None, norm: Norm = "backward") -> Array:
    """The transform along several axes, by default all."""
    return _transform(x, s, axes, norm, "complex", False)


def ifftn(
    x: Array, /, *, s: Numbers = None, axes: Numbers = None, norm: Norm = "backward"
) -> Array:
    """The inverse of `fftn`."""
    return _transform(x, s, axes, norm, "complex", True)


def rfftn(
    x: Array, /, *, s: Numbers = None, axes: Numbers = None, norm: Norm = "backward"
) -> Array:
    """As `fftn` of a real signal, with half the frequencies along the last of the axes."""
    return _transform(x, s, axes, norm, "from real", False)


def irfftn(
    x: Array, /, *, s: Numbers = None, axes: Numbers = None, norm: Norm = "backward"
) -> Array:
    """The inverse of `rfftn`."""
    return _transform(x, s, axes, norm, "to real", True)


def _frequencies(cycles: Array, duration: float, dtype: DType | None) -> Array:
    real = default_float(cycles.device)
    return _core.cast(_core.cast(cycles, real) / duration, real if dtype is None else dtype)


def fftfreq(
    n: int, /, *, d: float = 1.0, dtype: DType | None = None, device: DeviceLike = None
) -> Array:
    """The frequency of each element of `fft`, for samples that are `d` apart."""
    cycles = arange(n, device=device)
    return _frequencies(_core.select(cycles < (n + 1) // 2, cycles, cycles - n), n * d, dtype)


def rfftfreq(
    n: int, /, *, d: float = 1.0, dtype: DType | None = None, device: DeviceLike = None
) -> Array:
    """The frequency of each element of `rfft`, for samples that are `d` apart."""
    return _frequencies(arange(n // 2 + 1, device=device), n * d, dtype)


def _half_turn(x: Array, axes: int | Numbers, direction: int) -> Array:
    chosen = normalize_axis_tuple(as_tuple(range(x.ndim) if axes is None else axes), x.ndim)
    return roll(x, tuple(direction * (x.shape[axis] // 2) for axis in chosen), axis=chosen)


def fftshift(x: Array, /, *, axes: int | Numbers = None) -> Array:
    """Moves the zero frequency to the middle."""
    return _half_turn(x, axes, 1)


def ifftshift(x: Array, /, *, axes: int | Numbers = None) -> Array:
    """The inverse of `fftshift`."""
    return _half_turn(x, axes, -1)
