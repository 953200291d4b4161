"""Convolution, recursive filters, interpolation and windows, with SciPy's conventions."""

from typing import Any, Literal, TypeAlias

from . import _core
from ._core import Array
from ._exchange import asarray
from ._manipulation import broadcast_arrays, moveaxis, require_rank
from ._planes import Interpolation, pair
from ._types import DType, ShapeLike, chosen, floating, named, promoted

__all__ = [
    "add_windows", "convolve", "convolve_separable", "correlate", "interpolate", "layer",
    "layer_gradient", "lfilter", "windows",
]  # fmt: skip

Mode: TypeAlias = Literal["full", "same", "valid"]
Method: TypeAlias = Literal["auto", "direct", "fft"]


def convolve(
    x: Array,
    kernel: Array,
    /,
    *,
    mode: Mode = "full",
    method: Method = "auto",
    dtype: DType | None = None,
) -> Array:
    """Convolves the last one to three axes, as many as the kernel has, with zeros beyond them.

    Earlier axes are batches. 'same' keeps the shape, and 'valid' only places where the kernel fits.
    Integers become floats, unless `dtype` is given for the signal and the result; sums then
    truncate and wrap. Where transforms would spread a NaN or be inexact, it takes direct sums.
    """
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"the mode is 'full', 'same' or 'valid', not {mode!r}")
    if not 1 <= kernel.ndim <= min(x.ndim, 3) or kernel.size == 0 or x.size == 0:
        raise ValueError(f"a kernel of shape {kernel.shape} cannot filter the shape {x.shape}")
    pairs = list(zip(x.shape[-kernel.ndim :], kernel.shape, strict=True))
    if mode == "valid" and any(taps > n for n, taps in pairs):
        raise ValueError(f"a kernel of shape {kernel.shape} fits nowhere in the shape {x.shape}")
    if dtype is None:
        x, kernel = map(floating, promoted(x, kernel))
    else:
        x = _core.cast(x, _core.dtype(dtype))
    if kernel.dtype.kind == "c" and x.dtype.kind != "c":
        raise TypeError(f"a kernel of {kernel.dtype} cannot give {x.dtype}")
    is_centred = mode == "same" and all(taps % 2 == 1 for taps in kernel.shape)
    result = _core.convolve(x, kernel, not is_centred, named(_core.Domain, method))
    if is_centred or mode == "full":
        return result
    part = [
        slice((taps - 1) // 2, (taps - 1) // 2 + n) if mode == "same" else slice(taps - 1, n)
        for n, taps in pairs
    ]
    return result[(..., *part)]


def correlate(
    x: Array,
    kernel: Array,
    /,
    *,
    mode: Mode = "full",
    method: Method = "auto",
    dtype: DType | None = None,
) -> Array:
    """As `convolve`, with the kernel reversed and conjugated."""
    turned = _core.conj(kernel[(slice(None, None, -1),) * kernel.ndim])
    return convolve(x, turned, mode=mode, method=method, dtype=dtype)


def convolve_separable(x: Array, /, *kernels: Array, mode: Mode = "full") -> Array:
    """As `convolve` with the outer product of one to three vectors, and far cheaper."""
    if not kernels or any(kernel.ndim != 1 for kernel in kernels):
        raise ValueError(f"the shapes {[kernel.shape for kernel in kernels]} are not of vectors")
    for later, kernel in enumerate(reversed(kernels)):
        x = convolve(x, _core.reshape(kernel, kernel.shape + (1,) * later), mode=mode)
    return x


def lfilter(b: Any, a: Any, x: Array, /, *, axis: int = -1) -> Array:
    """y such that the sums of `a[k] * y[n - k]` and `b[k] * x[n - k]` agree, starting from rest."""
    forward, feedback = (asarray(taps, device=x.device) for taps in (b, a))
    if forward.ndim != 1 or feedback.ndim != 1:
        raise ValueError(f"the shapes {forward.shape} and {feedback.shape} are not of vectors")
    operands = map(floating, promoted(forward, feedback, moveaxis(x, axis, -1)))
    return moveaxis(_core.iir(*operands), -1, axis)


def interpolate(
    x: Array, /, *positions: Array, method: Interpolation = "linear", outside: float | None = None
) -> Array:
    """Reads the last axes between their elements, at one array of positions for each.

    The positions broadcast, and their shape replaces those axes. Beyond the ends it gives
    `outside`, or else the edges repeat. 'cubic' is Catmull-Rom. Blending makes integers floats.
    """
    if not 1 <= len(positions) <= x.ndim:
        raise ValueError(f"{len(positions)} arrays of positions do not suit the shape {x.shape}")
    places = broadcast_arrays(*map(floating, positions))
    batches, sampled = x.shape[: -len(places)], x.shape[-len(places) :]
    room = (1,) * (places[0].ndim - len(places))
    x = _core.reshape(
        x if method in ("nearest", "lower") else floating(x), batches + room + sampled
    )
    result = _core.interpolate(x, places, named(_core.Interpolation, method), outside)
    return _core.reshape(result, batches + places[0].shape)


def _slidings(*settings: ShapeLike) -> _core.Slidings:
    return _core.Slidings(*map(pair, settings))


def windows(
    x: Array,
    /,
    size: ShapeLike,
    *,
    step: ShapeLike = 1,
    padding: ShapeLike = 0,
    dilation: ShapeLike = 1,
) -> Array:
    """Every window of the last two axes, padded with zeros, with no copy.

    Those axes become four: the windows down and across, and then the rows and columns of one.
    """
    require_rank(x, 2)
    return _core.windows_of(x, _slidings(size, step, padding, dilation))


def add_windows(
    x: Array,
    /,
    shape: tuple[int, int],
    *,
    step: ShapeLike = 1,
    padding: ShapeLike = 0,
    dilation: ShapeLike = 1,
) -> Array:
    """Puts what `windows` gives back in planes of `shape`, and sums where the windows overlap."""
    require_rank(x, 4)
    return _core.add_windows(x, pair(shape), _slidings(x.shape[-2:], step, padding, dilation))


def layer(
    x: Array,
    filters: Array,
    /,
    *,
    step: ShapeLike = 1,
    padding: ShapeLike = 0,
    dilation: ShapeLike = 1,
) -> Array:
    """A neural network's convolution layer, which gives one channel for each filter.

    The axes are images or filters, channels, rows and columns. As in `convolve` the filters are
    reversed, so those of a framework that correlates need `flip(filters, axis=(2, 3))`.
    """
    return _core.layer(*_layer_operands(x, filters), _slidings(1, step, padding, dilation))


def layer_gradient(
    x: Array,
    filters: Array,
    gradient: Array,
    /,
    of: Literal["x", "filters", "bias"],
    *,
    step: ShapeLike = 1,
    padding: ShapeLike = 0,
    dilation: ShapeLike = 1,
) -> Array:
    """From the gradient of what `layer` gave, that of an operand or of a bias for each filter."""
    which, slidings = chosen({"x": 0, "filters": 1, "bias": 2}, of), (1, step, padding, dilation)
    found = _core.layer_gradient(
        *_layer_operands(x, filters), _slidings(*slidings), gradient, which
    )
    return found[0, :, 0, 0] if of == "bias" else found


def _layer_operands(x: Array, filters: Array) -> tuple[Array, Array]:
    if x.ndim != 4 or filters.ndim != 4 or x.shape[1] != filters.shape[1]:
        raise ValueError(f"the shapes {x.shape} and {filters.shape} are not of like channels")
    x, filters = map(floating, promoted(x, filters))
    return x, filters
