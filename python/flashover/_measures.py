"""Counts and sums over each plane, and the edges and regions in it."""

from typing import Any

from . import _core
from ._core import Array
from ._exchange import asarray
from ._manipulation import flatten, require_rank
from ._planes import float_planes, one_plane, planes
from ._statistics import total_type
from ._types import bool_, int32, int64


def histogram(x: Array, /, bins: int = 256, *, range: tuple[float, float] = (0, 256)) -> Array:
    """Counts a vector, or each plane, in equal bins. Outliers go to the ends, and NaN first."""
    require_rank(x, 1)
    counts = _core.histogram(x, min(x.ndim, 2), bins, *range)
    return _core.cast(_core.reshape(counts, (*x.shape[:-2], bins)), int64)


def equalize(x: Array, /, counts: Array | None = None) -> Array:
    """Spreads the values evenly. Each is the number of a bin of `counts`, and stays in its type.

    By default those are the counts of 0 to 255 in all the planes together.
    """
    return _core.equalize(planes(x), histogram(flatten(x)) if counts is None else counts)


def summed_areas(x: Array, /) -> Array:
    """The sum of the pixels at or before each row and column. Integers widen to 64 bits."""
    return _core.summed_areas(planes(x), total_type(x, None))


def moments(x: Array, /) -> Array:
    """For each plane, the 2 by 2 matrix of the sums of `row**i * column**j * x`."""
    return _core.reshape(_core.moments(float_planes(x)), (*x.shape[:-2], 2, 2))


def canny(x: Array, /, *, low: float = 0.1, high: float | None = 0.3) -> Array:
    """Thin edges, as bool. The thresholds are fractions of the steepest slope in each plane.

    If `high` is None, Otsu's method chooses it, and `low` is a fraction of that.
    """
    if not 0 <= low <= (1 if high is None else high) <= 1:
        raise ValueError(f"the thresholds {low} and {high} do not ascend from 0 to 1")
    return _core.find_edges(planes(x), low, high)


def label(mask: Array, /, *, diagonal: bool = False) -> Array:
    """Numbers the connected non-zero regions from 1, in row-major order, as int32."""
    return _core.label_regions(_core.cast(planes(mask), bool_), diagonal, int32)


def grow_region(
    x: Array, seeds: Any, /, *, radius: int = 1, deviations: float = 2.5, rounds: int = 4
) -> Array:
    """The pixels of one plane that reach a seed, a row (row, column), through values like it.

    Those lie within `deviations` of the mean: first of the squares around the seeds, and then of
    the region so far, `rounds` times.
    """
    places = asarray(seeds, device=x.device)
    if places.shape[1:] != (2,) or radius < 0:
        raise ValueError(f"seeds of shape {places.shape} and radius {radius} are not squares")
    return _core.grow_region(one_plane(x), places[:, 0], places[:, 1], radius, deviations, rounds)
