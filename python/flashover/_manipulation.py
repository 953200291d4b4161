"""Rearranging and joining arrays."""

import math
from collections.abc import Sequence
from operator import index

import numpy
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from . import _core
from ._core import Array
from ._types import Axes, ShapeLike, as_tuple, int64, promoted


def require_rank(x: Array, least: int) -> None:
    if x.ndim < least:
        raise ValueError(f"it needs at least {least} axes, but the shape is {x.shape}")


def along(x: Array, axis: int, part: slice | int) -> Array:
    return x[(slice(None),) * axis + (part,)]


def with_length(shape: tuple[int, ...], axis: int, *lengths: int) -> tuple[int, ...]:
    return shape[:axis] + lengths + shape[axis + 1 :]


def flatten(x: Array) -> Array:
    return _core.reshape(x, (x.size,))


def reshape(x: Array, /, shape: ShapeLike, *, copy: bool | None = None) -> Array:
    """The same elements in row-major order under a new shape, in which one length may be -1."""
    lengths = as_tuple(shape)
    if lengths.count(-1) == 1:
        known = -math.prod(lengths)
        if known <= 0 or x.size % known != 0:
            raise ValueError(f"the shape {x.shape} does not fill the shape {lengths}")
        lengths = with_length(lengths, lengths.index(-1), x.size // known)
    return _core.reshape(_core.copy(x) if copy else x, lengths)


def broadcast_to(x: Array, /, shape: ShapeLike) -> Array:
    """`x` repeated along new leading axes and along those of length 1, with no copy."""
    return _core.broadcast(x, as_tuple(shape))


def broadcast_arrays(*arrays: Array) -> list[Array]:
    """Each array in the shape that all broadcast to."""
    shape = numpy.broadcast_shapes(*(x.shape for x in arrays))
    return [_core.broadcast(x, shape) for x in arrays]


def permute_dims(x: Array, /, axes: Sequence[int]) -> Array:
    """Axis i of the result is the axis `axes[i]`."""
    order = normalize_axis_tuple(axes, x.ndim)
    if len(order) != x.ndim:
        raise ValueError(f"{axes} does not name each axis of the shape {x.shape}")
    return _core.permute(x, order)


def moveaxis(x: Array, source: ShapeLike, destination: ShapeLike, /) -> Array:
    """Moves some axes to new places. The others keep their order."""
    sources, places = (normalize_axis_tuple(axes, x.ndim) for axes in (source, destination))
    if len(sources) != len(places):
        raise ValueError(f"the axes {source} and their places {destination} differ in number")
    order = [axis for axis in range(x.ndim) if axis not in sources]
    for place, axis in sorted(zip(places, sources, strict=True)):
        order.insert(place, axis)
    return _core.permute(x, tuple(order))


def matrix_transpose(x: Array, /) -> Array:
    """Swaps the last two axes."""
    require_rank(x, 2)
    return _core.transpose(x)


def expand_dims(x: Array, /, axis: int | tuple[int, ...] = 0) -> Array:
    """Adds an axis of length 1 at each given place of the result."""
    places, shape = as_tuple(axis), list(x.shape)
    for place in sorted(normalize_axis_tuple(places, x.ndim + len(places))):
        shape.insert(place, 1)
    return _core.reshape(x, tuple(shape))


def squeeze(x: Array, /, axis: int | tuple[int, ...]) -> Array:
    """Drops the given axes, which have length 1."""
    axes = normalize_axis_tuple(axis, x.ndim)
    if any(x.shape[one] != 1 for one in axes):
        raise ValueError(f"the shape {x.shape} does not have length 1 at {axis}")
    return _core.reshape(x, tuple(n for one, n in enumerate(x.shape) if one not in axes))


def flip(x: Array, /, *, axis: Axes = None) -> Array:
    """Reverses the given axes, or all."""
    axes = range(x.ndim) if axis is None else normalize_axis_tuple(axis, x.ndim)
    return x[tuple(slice(None, None, -1 if one in axes else 1) for one in range(x.ndim))]


def roll(x: Array, /, shift: int | tuple[int, ...], *, axis: Axes = None) -> Array:
    """Moves elements up each axis, or through the whole; those that leave come in at the start."""
    if axis is None:
        return _core.reshape(roll(flatten(x), shift, axis=0), x.shape)
    distances = [0] * x.ndim
    for distance, one in numpy.broadcast(shift, axis):
        one = normalize_axis_index(one, x.ndim)
        distances[one] += index(distance) % max(x.shape[one], 1)
    return _core.shift(x, tuple(distances))


def tile(x: Array, repetitions: ShapeLike, /) -> Array:
    """Copies of the whole array side by side. The counts line up with the last axes."""
    return _core.tile(x, as_tuple(repetitions))


def repeat(x: Array, repeats: int | Array, /, *, axis: int | None = None) -> Array:
    """Repeats each element, or each slice along `axis`, by one count or by its own."""
    if axis is None:
        x, axis = flatten(x), 0
    axis = normalize_axis_index(axis, x.ndim)
    length = x.shape[axis]
    if not isinstance(repeats, Array):
        spread = with_length(x.shape, axis, length, index(repeats))
        copies = _core.broadcast(expand_dims(x, axis + 1), spread)
        return _core.reshape(copies, with_length(x.shape, axis, length * index(repeats)))
    if repeats.dtype.kind not in "iu":
        raise TypeError(f"counts are integers, not {repeats.dtype}")
    counts = _core.broadcast(_core.cast(repeats, int64), (length,))
    if _core.any(counts < 0, None, False):
        raise ValueError("a count of repeats is negative")
    ends = _core.scan(counts, 0, False, False)
    places = _core.flat_index(x.device, (int(ends[-1]) if length > 0 else 0,))
    return _core.lookup(x, _core.count_before(ends, _core.cast(places, int64), True), axis)


def concat(arrays: Sequence[Array], /, *, axis: int | None = 0) -> Array:
    """Joins arrays along an axis that they have, or flattened if that is None."""
    if len(arrays) == 0:
        raise ValueError("there is nothing to join")
    parts = promoted(*arrays)
    if axis is None:
        parts, axis = [flatten(x) for x in parts], 0
    first = parts[0]
    axis = normalize_axis_index(axis, first.ndim)
    for x in parts:
        if x.ndim != first.ndim or with_length(x.shape, axis) != with_length(first.shape, axis):
            raise ValueError(f"the shapes {first.shape} and {x.shape} do not join on axis {axis}")
    # The core leaves out empty parts, whatever their length along the axis.
    length = sum(x.shape[axis] for x in parts)
    return _core.reshape(_core.join(parts, axis), with_length(first.shape, axis, length))


def stack(arrays: Sequence[Array], /, *, axis: int = 0) -> Array:
    """Joins arrays of one shape along a new axis."""
    return concat([expand_dims(x, axis) for x in arrays], axis=axis)


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """The slices along an axis."""
    axis = normalize_axis_index(axis, x.ndim)
    return tuple(along(x, axis, place) for place in range(x.shape[axis]))
