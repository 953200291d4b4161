"""Arrays of constants and of counts. They take no memory until they are evaluated."""

import math
from operator import index
from typing import Literal

from . import _core
from ._core import Array, Device
from ._manipulation import broadcast_arrays, require_rank
from ._types import (
    DeviceLike,
    DType,
    ShapeLike,
    as_tuple,
    bool_,
    default_float,
    int64,
    uint64,
)


def _type_for(value: complex, device: Device) -> DType:
    if isinstance(value, int):
        return bool_ if isinstance(value, bool) else int64
    if hasattr(value, "dtype"):
        return _core.dtype(value.dtype)
    return _core.result_type(default_float(device), value)


def full(
    shape: ShapeLike, fill_value: complex, *, dtype: DType | None = None, device: DeviceLike = None
) -> Array:
    """One value throughout. The data type is by default that of its kind."""
    place = _core.device(device)
    dtype = _type_for(fill_value, place) if dtype is None else _core.dtype(dtype)
    return _core.full(as_tuple(shape), fill_value, dtype, place)


def zeros(shape: ShapeLike, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """Zeros, by default of float64."""
    return full(shape, 0.0, dtype=dtype, device=device)


def ones(shape: ShapeLike, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """Ones, by default of float64."""
    return full(shape, 1.0, dtype=dtype, device=device)


def empty(shape: ShapeLike, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """An array whose elements are still to be written."""
    return zeros(shape, dtype=dtype, device=device)


def full_like(
    x: Array, /, fill_value: complex, *, dtype: DType | None = None, device: DeviceLike = None
) -> Array:
    """As `full`, with the shape, and by default the data type and device, of `x`."""
    dtype = x.dtype if dtype is None else dtype
    return full(x.shape, fill_value, dtype=dtype, device=x.device if device is None else device)


def zeros_like(x: Array, /, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """As `full_like`, with zeros."""
    return full_like(x, 0, dtype=dtype, device=device)


def ones_like(x: Array, /, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """As `full_like`, with ones."""
    return full_like(x, 1, dtype=dtype, device=device)


def empty_like(x: Array, /, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """As `full_like`, with elements that are still to be written."""
    return full_like(x, 0, dtype=dtype, device=device)


def _counting(count: int, dtype: DType, device: Device) -> Array:
    return _core.cast(_core.flat_index(device, (count,)), dtype)


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DType | None = None,
    device: DeviceLike = None,
) -> Array:
    """Numbers `step` apart from `start` to before `stop`, or else from zero to before `start`."""
    if stop is None:
        start, stop = 0, start
    if step == 0:
        raise ValueError("the step cannot be zero")
    place = _core.device(device)
    are_whole = all(
        isinstance(number, int) or _type_for(number, place).kind in "iu"
        for number in (start, stop, step)
    )
    real = default_float(place)
    dtype = (int64 if are_whole else real) if dtype is None else _core.dtype(dtype)
    if are_whole:
        count = len(range(int(start), int(stop), int(step)))
    else:
        count = max(math.ceil((float(stop) - float(start)) / float(step)), 0)
    if not are_whole or dtype.kind in "fc":
        return _core.cast(_counting(count, real, place) * float(step) + float(start), dtype)
    first, gap = int(start), int(step)
    for end in (first, first + gap * (count - 1))[:count]:
        _core.full((), end, dtype, place)  # refuses what the type cannot hold
    if first == 0 and gap == 1:
        return _counting(count, dtype, place)
    # Arithmetic that wraps is right for every type and direction.
    return _core.cast(_counting(count, uint64, place) * (gap % 2**64) + first % 2**64, dtype)


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DType | None = None,
    device: DeviceLike = None,
    endpoint: bool = True,
) -> Array:
    """`num` evenly spaced numbers from `start` to `stop`, or to one step before it."""
    place, num = _core.device(device), index(num)
    working = _core.result_type(default_float(place), start, stop)
    steps = max(num - 1 if endpoint else num, 1)
    places = _core.flat_index(place, (num,))
    values = _core.cast(places, working) * ((stop - start) / steps) + start
    values = _core.select(places == 0, start, _core.select(places == steps, stop, values))
    return _core.cast(values, working if dtype is None else _core.dtype(dtype))


def _beyond_diagonal(rows: int, columns: int, k: int, device: Device) -> Array:
    row, column = _core.flat_index(device, (rows, 1)), _core.flat_index(device, (columns,))
    if rows + columns >= 2**31:
        row = _core.cast(row, int64)
    return column - row - min(max(index(k), -rows), columns)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DType | None = None,
    device: DeviceLike = None,
) -> Array:
    """Ones on the diagonal that is `k` above the main one, and zeros elsewhere."""
    place = _core.device(device)
    is_on = _beyond_diagonal(n_rows, n_rows if n_cols is None else n_cols, k, place) == 0
    return _core.cast(is_on, default_float(place) if dtype is None else _core.dtype(dtype))


def tril(x: Array, /, *, k: int = 0) -> Array:
    """Each matrix with zeros above its diagonal `k`."""
    require_rank(x, 2)
    return _core.select(_beyond_diagonal(x.shape[-2], x.shape[-1], k, x.device) <= 0, x, False)


def triu(x: Array, /, *, k: int = 0) -> Array:
    """Each matrix with zeros below its diagonal `k`."""
    require_rank(x, 2)
    return _core.select(_beyond_diagonal(x.shape[-2], x.shape[-1], k, x.device) >= 0, x, False)


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> list[Array]:
    """Each vector along an axis of its own, stretched over the rest. 'xy' swaps the first two."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing is 'xy' or 'ij', not {indexing!r}")
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = reversed(axes[:2])
    lines = (
        _core.reshape(x, (x.size,) + (1,) * (len(axes) - 1 - axis))
        for x, axis in zip(arrays, axes, strict=True)
    )
    return broadcast_arrays(*lines)
