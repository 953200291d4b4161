"""Image files and filters.

Filters work on the last two axes, rows and columns. Channels and batches come before them, so an
image from `load` needs `moveaxis(image, -1, 0)`. Borders have the names of `scipy.ndimage`.
"""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy

from . import _core
from ._core import Array
from ._creation import full
from ._exchange import asarray
from ._manipulation import require_rank
from ._types import DeviceLike, ShapeLike, as_tuple, bool_, float32, float64, int32, named
from .signal import convolve

__all__ = [
    "bilateral", "canny", "dilate", "erode", "fast_corners", "gaussian_filter", "label", "load",
    "median_filter", "resize", "save", "sobel", "warp",
]  # fmt: skip

Border = Literal["reflect", "mirror", "nearest", "wrap", "constant"]
Interpolation = Literal["nearest", "linear", "cubic"]


class Corners(NamedTuple):
    rows: Array
    columns: Array
    scores: Array


def _planes(x: Array) -> Array:
    require_rank(x, 2)
    if x.dtype.kind == "c":
        raise TypeError(f"an image is real, not {x.dtype}")
    return x


def _floats(x: Array) -> Array:
    return _core.cast(_planes(x), float64 if x.dtype == float64 else float32)


def _window(size: ShapeLike) -> tuple[int, ...]:
    sides = as_tuple(size)
    return sides * 2 if len(sides) == 1 else sides


def _path(name: str | os.PathLike[str]) -> bytes:
    if b"\0" in (path := os.fsencode(name)):
        raise ValueError(f"the file name {name!r} holds a null character")
    return path


def load(path: str | os.PathLike[str], /, *, device: DeviceLike = None) -> Array:
    """A PNG, JPEG, TIFF, BMP or PNM file, upright, as rows, columns and, unless grey, channels."""
    image = _core.load_image(_path(path), _core.device(device))
    return image[..., 0] if image.shape[-1] == 1 else image


def save(path: str | os.PathLike[str], image: Array, /) -> None:
    """Writes an image with the axes that `load` gives. The name's ending chooses the format."""
    if image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,), (4,)):
        raise ValueError(f"the shape {image.shape} is not rows, columns and 1, 3 or 4 channels")
    _core.save_image(_path(path), image[..., None] if image.ndim == 2 else image)


def gaussian_filter(
    x: Array, /, sigma: float | Sequence[float], *, mode: Border = "reflect", truncate: float = 4.0
) -> Array:
    """Blurs out to `truncate` sigmas. Three sigmas blur a volume. Integers become float32."""
    sigmas = list(sigma) if isinstance(sigma, Sequence) else [sigma] * 2
    if not 1 <= len(sigmas) <= min(x.ndim, 3) or not all(s >= 0 for s in (*sigmas, truncate)):
        raise ValueError(f"the sigmas {sigma}, out to {truncate}, do not suit the shape {x.shape}")
    x, edge = _floats(x), named(_core.Edge, mode)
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
    across, down = _core.sobel(_floats(x))
    return down, across


def median_filter(x: Array, /, size: ShapeLike, *, mode: Border = "reflect") -> Array:
    """The median of each window. An even number of values gives the mean of the middle two."""
    rows, columns = _window(size)
    return _core.median_filter(_planes(x), columns, rows, named(_core.Edge, mode))


def _extreme(x: Array, footprint: ShapeLike | Array, dilates: bool) -> Array:
    if not isinstance(footprint, Array):
        footprint = full(_window(footprint), True, device=x.device)
    if not 2 <= footprint.ndim <= min(x.ndim, 3):
        raise ValueError(f"a footprint of shape {footprint.shape} does not suit {x.shape}")
    return _core.masked_extreme(x, footprint, dilates)


def dilate(x: Array, /, footprint: ShapeLike | Array = 3) -> Array:
    """The greatest value under a box or a mask, of 2 or 3 axes. NaN and the outside are ignored."""
    return _extreme(x, footprint, True)


def erode(x: Array, /, footprint: ShapeLike | Array = 3) -> Array:
    """As `dilate`, with the least value."""
    return _extreme(x, footprint, False)


def bilateral(x: Array, /, *, spatial_sigma: float, value_sigma: float) -> Array:
    """Blurs among similar values, out to 1.5 spatial sigmas. Integers become float32."""
    return _core.bilateral(_floats(x), spatial_sigma, value_sigma)


def canny(x: Array, /, *, low: float = 0.1, high: float = 0.3) -> Array:
    """Thin edges, as bool. The thresholds are fractions of the steepest slope in each plane."""
    if not 0 <= low <= high <= 1:
        raise ValueError(f"the thresholds {low} and {high} do not ascend from 0 to 1")
    return _core.find_edges(_planes(x), low, high)


def label(mask: Array, /, *, diagonal: bool = False) -> Array:
    """Numbers the connected non-zero regions from 1, in row-major order, as int32."""
    return _core.label_regions(_core.cast(_planes(mask), bool_), diagonal, int32)


def fast_corners(x: Array, /, *, threshold: float = 20, arc: int = 9) -> Corners:
    """Pixels of one plane where `arc` of the 16 around are all brighter, or darker, by enough."""
    if x.ndim != 2:
        raise ValueError(f"corners are found in one plane, not in the shape {x.shape}")
    return Corners(*_core.fast_corners(_planes(x), threshold, arc))


def resize(x: Array, /, shape: tuple[int, int], *, method: Interpolation = "linear") -> Array:
    """Reads pixel i at `i * old length / new length`, without smoothing. The data type is kept."""
    rows, columns = shape
    return _core.resize(_planes(x), columns, rows, named(_core.Interpolation, method))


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
    rows, columns = _planes(x).shape[-2:] if shape is None else shape
    return _core.warp(x, _floats(matrix), (rows, columns), named(_core.Interpolation, method))
