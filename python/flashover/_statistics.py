"""Reductions and running totals. `axis=None` is every axis; `keepdims` leaves them at length 1."""

from operator import index

from numpy.lib.array_utils import normalize_axis_index

from . import _core
from ._core import Array
from ._manipulation import along, concat, with_length
from ._types import Axes, DType, bool_, float16, float32, floating, int32, int64, uint64


def total_type(x: Array, dtype: DType | None) -> DType:
    if dtype is not None:
        return _core.dtype(dtype)
    return {"b": int64, "i": int64, "u": uint64}.get(x.dtype.kind, x.dtype)


def _terms(x: Array, dtype: DType) -> Array:
    """Partial results would overflow float16, and bool does not carry."""
    return _core.cast(_core.cast(x, dtype), {float16: float32, bool_: int64}.get(dtype, dtype))


def sum(
    x: Array, /, *, axis: Axes = None, dtype: DType | None = None, keepdims: bool = False
) -> Array:
    """The sum. Integers widen to 64 bits unless `dtype` is given."""
    dtype = total_type(x, dtype)
    # Narrow counts are quicker, and these cannot overflow.
    counts = x.dtype == bool_ and dtype == int64 and x.size < 2**31
    return _core.cast(_core.sum(_terms(x, int32 if counts else dtype), axis, keepdims), dtype)


def prod(
    x: Array, /, *, axis: Axes = None, dtype: DType | None = None, keepdims: bool = False
) -> Array:
    """The product. Integers widen to 64 bits unless `dtype` is given."""
    dtype = total_type(x, dtype)
    return _core.cast(_core.prod(_terms(x, dtype), axis, keepdims), dtype)


def mean(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The mean, which is NaN of nothing."""
    x = floating(x)
    return _core.cast(_core.mean(_terms(x, x.dtype), axis, keepdims), x.dtype)


def var(
    x: Array, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False
) -> Array:
    """The sum of squared deviations from the mean, over the count less `correction`."""
    x = floating(x)
    result = _core.var(_terms(x, x.dtype), axis, keepdims, correction)
    return _core.cast(result, float16) if x.dtype == float16 else result


def std(
    x: Array, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False
) -> Array:
    """The square root of `var`."""
    return _core.sqrt(var(x, axis=axis, correction=correction, keepdims=keepdims))


def min(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The least element. NaN spreads."""
    return _core.min(x, axis, keepdims)


def max(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The greatest element. NaN spreads."""
    return _core.max(x, axis, keepdims)


def argmin(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The first index of the least element, or of NaN."""
    return _core.cast(_core.argmin(x, axis, keepdims), int64)


def argmax(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The first index of the greatest element, or of NaN."""
    return _core.cast(_core.argmax(x, axis, keepdims), int64)


def all(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """Whether no element is zero."""
    return _core.all(x, axis, keepdims)


def any(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """Whether some element is not zero."""
    return _core.any(x, axis, keepdims)


def count_nonzero(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """How many elements are not zero."""
    return sum(_core.cast(x, bool_), axis=axis, keepdims=keepdims)


def _running(
    x: Array, axis: int | None, dtype: DType | None, multiplies: bool, has_initial: bool
) -> Array:
    if axis is None and x.ndim > 1:
        raise ValueError(f"an axis must be given for the shape {x.shape}")
    x = x[None] if x.ndim == 0 else x
    axis, dtype = normalize_axis_index(axis or 0, x.ndim), total_type(x, dtype)
    if has_initial:
        x = _core.pad_end(x, with_length((0,) * x.ndim, axis, 1))
    return _core.cast(_core.scan(_terms(x, dtype), axis, multiplies, has_initial), dtype)


def cumulative_sum(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    include_initial: bool = False,
) -> Array:
    """The sum so far at each place along an axis, after a zero if `include_initial`."""
    return _running(x, axis, dtype, False, include_initial)


def cumulative_prod(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    include_initial: bool = False,
) -> Array:
    """The product so far at each place along an axis, after a one if `include_initial`."""
    return _running(x, axis, dtype, True, include_initial)


def diff(
    x: Array,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Array | None = None,
    append: Array | None = None,
) -> Array:
    """Each element less the one before it, `n` times over, after joining on the given ends."""
    if index(n) < 0:
        raise ValueError(f"the order of differences cannot be {n}")
    axis = normalize_axis_index(axis, x.ndim)
    x = concat([part for part in (prepend, x, append) if part is not None], axis=axis)
    for _ in range(n):
        later, earlier = along(x, axis, slice(1, None)), along(x, axis, slice(-1))
        x = later != earlier if x.dtype == bool_ else later - earlier
    return x
