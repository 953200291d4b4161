"""Products of vectors, matrices and tensors."""

import math
from collections.abc import Sequence

import numpy
from numpy.lib.array_utils import normalize_axis_tuple

from . import _core
from ._core import Array
from ._manipulation import broadcast_arrays, moveaxis, require_rank
from ._types import bool_, promoted


def _factors(x1: Array, x2: Array) -> list[Array]:
    both = promoted(x1, x2)
    if both[0].dtype == bool_:
        raise TypeError("a product needs numbers, not bool")
    return both


def matmul(x1: Array, x2: Array, /) -> Array:
    """`x1 @ x2`. Leading axes are batches, and broadcast. A vector is a row or column as needed."""
    left, right = _factors(x1, x2)
    if left.ndim == 1 and left.shape == right.shape and left.dtype.kind != "c":
        return _core.dot(left, right)
    if left.ndim == right.ndim > 1 and left.shape[-1] == right.shape[-2]:
        return _core.matmul(left, right)
    require_rank(left, 1)
    require_rank(right, 1)
    right = right[:, None] if x2.ndim == 1 else right
    if left.shape[-1] != right.shape[-2]:
        raise ValueError(f"the shapes {x1.shape} and {x2.shape} do not share an inner length")
    rank = max(left.ndim, right.ndim)
    product = _core.matmul(left[(None,) * (rank - left.ndim)], right[(None,) * (rank - right.ndim)])
    return product[..., 0 if x1.ndim == 1 else slice(None), 0 if x2.ndim == 1 else slice(None)]


def paired_vectors(x1: Array, x2: Array, axis: int) -> list[Array]:
    """In one type and shape, with `axis` last."""
    left, right = (moveaxis(x, axis, -1) for x in _factors(x1, x2))
    if left.shape[-1] != right.shape[-1]:
        raise ValueError(f"the shapes {x1.shape} and {x2.shape} differ on axis {axis}")
    return broadcast_arrays(left, right)


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The sum of `conj(x1) * x2` along an axis."""
    # Iterative solvers call this at every step.
    if axis == -1 and x1.shape == x2.shape != () and x1.dtype is x2.dtype is not bool_:
        return _core.dot(x1, x2)
    return _core.dot(*paired_vectors(x1, x2, axis))


def tensordot(
    x1: Array, x2: Array, /, *, axes: int | tuple[Sequence[int], Sequence[int]] = 2
) -> Array:
    """Sums products over pairs of axes: those listed, or so many that end `x1` and start `x2`."""
    if isinstance(axes, int | numpy.integer):
        if axes < 0:
            raise ValueError(f"the number of axes cannot be {axes}")
        axes = range(-axes, 0), range(axes)
    first, second = normalize_axis_tuple(axes[0], x1.ndim), normalize_axis_tuple(axes[1], x2.ndim)
    shared = [x1.shape[axis] for axis in first]
    if shared != [x2.shape[axis] for axis in second]:
        raise ValueError(f"the shapes {x1.shape} and {x2.shape} differ on the axes {axes}")
    count, depth = len(shared), math.prod(shared)
    left, right = moveaxis(x1, first, range(-count, 0)), moveaxis(x2, second, range(count))
    rows, columns = left.shape[: left.ndim - count], right.shape[count:]
    left = _core.reshape(left, (math.prod(rows), depth))
    right = _core.reshape(right, (depth, math.prod(columns)))
    return _core.reshape(matmul(left, right), rows + columns)
