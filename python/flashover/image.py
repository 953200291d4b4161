"""Image files, filters, measures and geometry.

These work on the last two axes, rows and columns. Channels and batches come before them, so an
image from `load` needs `moveaxis(image, -1, 0)`. Borders have the names of `scipy.ndimage`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy

from . import _core
from ._core import Array
from ._creation import full
from ._exchange import asarray
from ._files import decode, encode, load, save
from ._geometry import pad, resize, rotate, warp
from ._measures import canny, equalize, grow_region, histogram, label, moments, summed_areas
from ._planes import Border, float_planes, one_plane, pair, planes
from ._restoration import bilateral, diffuse, landweber, mean_shift, richardson_lucy, tikhonov
from ._types import ShapeLike, as_tuple, named
from .signal import convolve

__all__ = [
    "bilateral", "canny", "decode", "difference_of_gaussians", "diffuse", "dilate", "encode",
    "equalize", "erode", "fast_corners", "gaussian_filter", "gradient", "grow_region",
    "harris_corners", "histogram", "label", "landweber", "load", "mean_shift", "median_filter",
    "moments", "pad", "resize", "richardson_lucy", "rotate", "save", "sobel", "summed_areas",
    "susan_corners", "tikhonov", "warp",
]  # fmt: skip


class Corners(NamedTuple):
    rows: Array
    columns: Array
    scores: Array


def gaussian_filter(
    x: Array, /, sigma: float | Sequence[float], *, mode: Border = "reflect", truncate: float = 4.0
) -> Array:
    """Blurs out to `truncate` sigmas. Three sigmas blur a volume. Integers become float32."""
    sigmas = list(sigma) if isinstance(sigma, Sequence) else [sigma] * 2
    if not 1 <= len(sigmas) <= min(x.ndim, 3) or not all(s >= 0 for s in (*sigmas, truncate)):
        raise ValueError(f"the sigmas {sigma}, out to {truncate}, do not suit the shape {x.shape}")
    x, edge = float_planes(x), named(_core.Edge, mode)
    if x.size == 0:
        return _core.copy(x)
    radii = tuple(int(truncate * spread + 0.5) for spread in sigmas)
    margins = (0,) * len(radii) if mode == "constant" else radii
    x = _core.pad(x, margins, margins, edge)
    for later, (spread, radius) in enumerate(zip(sigmas[::-1], radii[::-1], strict=True)):
        if radius > 0:
            bell = numpy.exp(-0.5 * (numpy.arange(-radius, radius + 1) / spread) ** 2)
            taps = asarray(bell / bell.sum(), dtype=x.dtype, device=x.device)
            x = convolve(x, taps[(..., *[None] * later)], mode="same")
    return x[(..., *(slice(margin, -margin or None) for margin in margins))]


def sobel(x: Array, /) -> tuple[Array, Array]:
    """The derivatives down and across, with a 'mirror' border. Integers become float32."""
    across, down = _core.sobel(float_planes(x))
    return down, across


def gradient(x: Array, /) -> tuple[Array, Array]:
    """Central differences down and across, one-sided at the edges. Integers become float32."""
    across, down = _core.gradient(float_planes(x))
    return down, across


def difference_of_gaussians(x: Array, /, first_radius: int, second_radius: int) -> Array:
    """One blur less another. Each sees zeros outside, and has a sigma of `radius / 2 + 1 / 4`."""
    return _core.difference_of_gaussians(planes(x), first_radius, second_radius)


def median_filter(x: Array, /, size: ShapeLike, *, mode: Border = "reflect") -> Array:
    """The median of each window. An even number of values gives the mean of the middle two."""
    rows, columns = pair(size)
    return _core.median_filter(planes(x), columns, rows, named(_core.Edge, mode))


def _extreme(x: Array, footprint: ShapeLike | Array, dilates: bool) -> Array:
    if not isinstance(footprint, Array):
        sides = as_tuple(footprint)
        footprint = full(sides * 2 if len(sides) == 1 else sides, True, device=x.device)
    if not 2 <= footprint.ndim <= min(x.ndim, 3):
        raise ValueError(f"a footprint of shape {footprint.shape} does not suit {x.shape}")
    return _core.masked_extreme(x, footprint, dilates)


def dilate(x: Array, /, footprint: ShapeLike | Array = 3) -> Array:
    """The greatest value under a box or a mask, of 2 or 3 axes. NaN and the outside are ignored."""
    return _extreme(x, footprint, True)


def erode(x: Array, /, footprint: ShapeLike | Array = 3) -> Array:
    """As `dilate`, with the least value."""
    return _extreme(x, footprint, False)


def fast_corners(
    x: Array, /, *, threshold: float = 20, arc: int = 9, suppress: bool = True
) -> Corners:
    """Pixels of one plane where `arc` of the 16 around are all brighter, or darker, by enough.

    They are in row-major order. With `suppress`, each scores more than its neighbours.
    """
    return Corners(*_core.fast_corners(one_plane(x), threshold, arc, suppress))


def harris_corners(
    x: Array,
    /,
    *,
    most: int | None = 500,
    threshold: float = 1e-6,
    size: int = 5,
    sigma: float = 1.0,
    k: float = 0.04,
) -> Corners:
    """Peaks of `det - k * trace**2` of the slopes' products, averaged over a Gaussian window.

    That is flat if `sigma` is 0. The `most` strongest come first, or with None all in row order.
    """
    if most is not None and most < 0:
        raise ValueError(f"the most corners cannot be {most}")
    return Corners(*_core.harris_corners(one_plane(x), size, sigma, k, threshold, most))


def susan_corners(
    x: Array, /, *, radius: int = 3, difference: float = 32, area: float = 10
) -> Corners:
    """Pixels that fewer than `area` of the disc around resemble, to within `difference`."""
    return Corners(*_core.susan_corners(one_plane(x), radius, difference, area))
