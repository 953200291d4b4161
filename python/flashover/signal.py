"""Convolution and recursive filters, with SciPy's conventions."""

from typing import Any, Literal

from . import _core
from ._core import Array
from ._exchange import asarray
from ._manipulation import moveaxis
from ._types import floating, promoted

__all__ = ["convolve", "correlate", "lfilter"]

Mode = Literal["full", "same", "valid"]


def convolve(x: Array, kernel: Array, /, *, mode: Mode = "full") -> Array:
    """Convolves the last one to three axes, as many as the kernel has, with zeros beyond them.

    Earlier axes are batches. 'same' keeps the shape, and 'valid' only places where the kernel fits.
    Integers become floats. It takes direct sums or transforms, whichever is cheaper.
    """
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"the mode is 'full', 'same' or 'valid', not {mode!r}")
    if not 1 <= kernel.ndim <= min(x.ndim, 3) or kernel.size == 0 or x.size == 0:
        raise ValueError(f"a kernel of shape {kernel.shape} cannot filter the shape {x.shape}")
    pairs = list(zip(x.shape[-kernel.ndim :], kernel.shape, strict=True))
    if mode == "valid" and any(taps > n for n, taps in pairs):
        raise ValueError(f"a kernel of shape {kernel.shape} fits nowhere in the shape {x.shape}")
    x, kernel = map(floating, promoted(x, kernel))
    if mode == "same" and all(taps % 2 == 1 for taps in kernel.shape):
        return _core.convolve(x, kernel, False)
    full = _core.convolve(x, kernel, True)
    if mode == "full":
        return full
    part = [
        slice((taps - 1) // 2, (taps - 1) // 2 + n) if mode == "same" else slice(taps - 1, n)
        for n, taps in pairs
    ]
    return full[(..., *part)]


def correlate(x: Array, kernel: Array, /, *, mode: Mode = "full") -> Array:
    """As `convolve`, with the kernel reversed and conjugated."""
    return convolve(x, _core.conj(kernel[(slice(None, None, -1),) * kernel.ndim]), mode=mode)


def lfilter(b: Any, a: Any, x: Array, /, *, axis: int = -1) -> Array:
    """y such that the sums of `a[k] * y[n - k]` and `b[k] * x[n - k]` agree, starting from rest."""
    forward, feedback = (asarray(taps, device=x.device) for taps in (b, a))
    if forward.ndim != 1 or feedback.ndim != 1:
        raise ValueError(f"the shapes {forward.shape} and {feedback.shape} are not of vectors")
    operands = map(floating, promoted(forward, feedback, moveaxis(x, axis, -1)))
    return moveaxis(_core.iir(*operands), -1, axis)
