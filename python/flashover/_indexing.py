"""Indices that are arrays, by NumPy's rules."""

import math
from types import EllipsisType
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index

from . import _core
from ._core import Array
from ._exchange import asarray
from ._manipulation import flatten, moveaxis, require_rank, with_length
from ._types import DType, bool_, iinfo, int32, int64


def _checked(indices: Array, length: int, check: bool = True) -> Array:
    """From 0 to `length - 1`."""
    if indices.dtype.kind not in "iu":
        raise IndexError(f"indices are integers, not {indices.dtype}")
    low = -length if indices.dtype.kind == "i" else 0
    is_narrow = _core.result_type(indices, int32) == int32 and length < 2**31
    places = _core.cast(indices, int32 if is_narrow else int64)
    if check and _core.any(is_outside := (places < low) | (places >= length), None, False):
        first = int(flatten(indices)[int(_core.argmax(is_outside, None, False))])
        raise IndexError(f"the index {first} is out of range for an axis of length {length}")
    return _core.select(places < 0, places + length, places)


def nonzero(x: Array, /, *, dtype: DType = int64) -> tuple[Array, ...]:
    """For each axis, the indices of the elements that are not zero, in row-major order.

    Indices of int32 take half the memory, and less time.
    """
    require_rank(x, 1)
    if dtype not in (int32, int64) or x.size > iinfo(dtype).max:
        raise TypeError(f"the indices of {x.size} elements cannot be of {dtype}")
    rest, found = _core.flat_nonzero(x, dtype), []
    for length in x.shape[:0:-1]:
        found.append(rest % length)
        rest = rest // length
    return (rest, *reversed(found))


def _take(x: Array, places: Array, axis: int) -> Array:
    chosen = _core.lookup(x, places, axis)
    return _core.reshape(chosen, with_length(x.shape, axis, *places.shape))


def take(x: Array, indices: Array, /, *, axis: int | None = None, check: bool = True) -> Array:
    """The slices at `indices` along an axis, or else the elements of the flattened array.

    Checking the indices waits for the device. Unchecked, one out of range takes some other slice.
    """
    if axis is None:
        x, axis = flatten(x), 0
    axis = normalize_axis_index(axis, x.ndim)
    return _take(x, _checked(indices, x.shape[axis], check), axis)


def take_along_axis(x: Array, indices: Array, /, *, axis: int = -1, check: bool = True) -> Array:
    """From each line along an axis, the elements at its own indices. `check` is as in `take`."""
    axis = normalize_axis_index(axis, x.ndim)
    if indices.ndim != x.ndim:
        raise ValueError(f"indices of shape {indices.shape} do not suit the shape {x.shape}")
    places = [
        _core.flat_index(x.device, with_length((1,) * x.ndim, one, length))
        for one, length in enumerate(x.shape)
    ]
    places[axis] = _checked(indices, x.shape[axis], check)
    return _core.gather(x, places)


def _as_item(item: Any, x: Array) -> Any:
    if item is None or item is ... or isinstance(item, slice):
        return item
    if not isinstance(item, Array | list | tuple | int | numpy.ndarray | numpy.generic):
        raise IndexError(f"{item!r} is not an integer, a slice, None, an ellipsis or an array")
    array = asarray(item, device=x.device)
    return _core.cast(array, int64) if isinstance(item, list | tuple) and not item else array


def _axes_used(item: Any) -> int:
    if isinstance(item, Array):
        return item.ndim if item.dtype == bool_ else 1
    return int(isinstance(item, slice))


def _merged(x: Array, axis: int, count: int) -> Array:
    shape = x.shape
    length = math.prod(shape[axis : axis + count])
    return _core.reshape(x, (*shape[:axis], length, *shape[axis + count :]))


def read(x: Array, key: Any) -> Array:
    # The commonest keys take a short way.
    if isinstance(key, Array) and key.device == x.device and x.ndim > 0:
        if key.dtype != bool_:
            return _take(x, _checked(key, x.shape[0]), 0)
        if key.shape == x.shape:
            return _core.lookup(flatten(x), _core.flat_nonzero(key), 0)

    items = [_as_item(item, x) for item in (key if isinstance(key, tuple) else (key,))]
    plain: list[Any] = []
    for item in items:
        plain += [slice(None)] * _axes_used(item) if isinstance(item, Array) else [item]
    spare = x.ndim - sum(map(_axes_used, items))
    x = x[tuple(plain)]

    # Each array of indices comes to stand for one axis; a mask's axes merge into one.
    axis, chosen = 0, {}
    for item in items:
        if isinstance(item, Array) and item.dtype == bool_:
            covered = x.shape[axis : axis + item.ndim]
            if any(own not in (0, n) for own, n in zip(item.shape, covered, strict=True)):
                raise IndexError(f"a mask of shape {item.shape} does not fit the axes {covered}")
            x, chosen[axis] = _merged(x, axis, item.ndim), _core.flat_nonzero(item)
        elif isinstance(item, Array):
            chosen[axis] = _checked(item, x.shape[axis])
        axis += spare if item is ... else 1

    shapes = [places.shape for places in chosen.values()]
    try:
        numpy.broadcast_shapes(*shapes)
    except ValueError:
        raise IndexError(f"indices of the shapes {shapes} do not broadcast") from None
    (first, flat), *others = chosen.items()
    for axis, places in others:
        flat = _core.cast(flat, int64) * x.shape[axis] + places
    spots = [spot for spot, item in enumerate(items) if isinstance(item, Array)]
    if spots[-1] - spots[0] >= len(spots):
        x, first = moveaxis(x, tuple(chosen), tuple(range(len(chosen)))), 0
    return _take(_merged(x, first, len(chosen)), flat, first)


def as_values(x: Array, values: Any) -> Array:
    if isinstance(values, int | float | complex):
        return _core.full((), values, x.dtype, x.device)
    return asarray(values, dtype=x.dtype, device=x.device)


def _trimmed(values: Array, rank: int) -> Array:
    while values.ndim > rank and values.shape[0] == 1:
        values = values[0]
    return values


def write(x: Array, key: Any, values: Array) -> None:
    if isinstance(key, Array) and key.dtype == bool_ and key.shape == x.shape and values.ndim == 0:
        _core.fill_where(x, key, values)
        return
    items = key if isinstance(key, tuple) else (key,)
    spots = [spot for spot, item in enumerate(items) if not isinstance(item, slice | EllipsisType)]
    indices = _as_item(items[spots[0]], x)
    if len(spots) == 1 and indices.ndim == 1 and indices.dtype != bool_:
        before, after = items[: spots[0]], items[spots[0] + 1 :]
        plain, axis = (*before, slice(None), *after), -1 - len(after) if ... in before else spots[0]
        places = _checked(indices, x[plain].shape[axis])
        _core.put(x, plain, axis, places, _trimmed(values, x.ndim))
        return
    places = read(_core.flat_index(x.device, x.shape), key)
    _core.scatter(x, places, _trimmed(values, places.ndim))
