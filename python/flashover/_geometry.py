"""Moving the pixels of each plane. The data type is kept."""

import math

from . import _core
from ._core import Array
from ._planes import Border, Interpolation, float_planes, pair, planes
from ._types import ShapeLike, named


def pad(x: Array, /, width: ShapeLike, *, mode: Border = "constant") -> Array:
    """Adds a border on both sides of the rows and the columns. A 'constant' one is zero."""
    return _core.pad(planes(x), pair(width), pair(width), named(_core.Edge, mode))


def resize(x: Array, /, shape: tuple[int, int], *, method: Interpolation = "linear") -> Array:
    """Reads pixel i at `i * old length / new length`, without smoothing. The data type is kept."""
    rows, columns = shape
    return _core.resize(planes(x), columns, rows, named(_core.Interpolation, method))


def rotate(
    x: Array, /, degrees: float, *, grow: bool = False, method: Interpolation = "linear"
) -> Array:
    """Turns anticlockwise about the centre. With `grow`, the result has room for the corners."""
    return _core.rotate(planes(x), math.radians(degrees), grow, named(_core.Interpolation, method))


def warp(
    x: Array,
    matrix: Array,
    /,
    shape: tuple[int, int] | None = None,
    *,
    method: Interpolation = "linear",
) -> Array:
    """Moves each pixel to `matrix @ (column, row, 1)`, affine if 2 by 3. The rest is zero."""
    if matrix.shape not in ((2, 3), (3, 3)):
        raise ValueError(f"the matrix is 2 by 3 or 3 by 3, not of shape {matrix.shape}")
    rows, columns = planes(x).shape[-2:] if shape is None else shape
    how = named(_core.Interpolation, method)
    return _core.warp(planes(x), float_planes(matrix), (rows, columns), how)
