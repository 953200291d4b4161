"""Colour spaces. `axis` holds the three channels, and is last in an image from `image.load`.

Integers become float32, and are not rescaled.
"""

from collections.abc import Callable
from typing import Literal

from numpy.lib.array_utils import normalize_axis_index

from . import _core
from ._core import Array
from ._manipulation import broadcast_to, expand_dims, moveaxis, with_length
from ._planes import float_planes
from ._types import chosen

__all__ = ["gray_to_rgb", "hsv_to_rgb", "rgb_to_gray", "rgb_to_hsv", "rgb_to_ycbcr", "ycbcr_to_rgb"]

Standard = Literal["bt601", "bt709", "bt2020"]


def _converted(convert: Callable[..., Array], x: Array, axis: int, *settings: object) -> Array:
    axis = normalize_axis_index(axis, x.ndim) - x.ndim
    if x.shape[axis] != 3:
        raise ValueError(f"the shape {x.shape} does not have three channels on axis {axis}")
    if x.ndim < 3:
        return _converted(convert, x[None], axis, *settings)[0]
    if axis == -3:
        return convert(float_planes(x), *settings)
    return moveaxis(_converted(convert, moveaxis(x, axis, -3), -3, *settings), -3, axis)


def rgb_to_gray(x: Array, /, *, axis: int = -1, standard: Standard = "bt709") -> Array:
    """The brightness, by the weights of an ITU-R recommendation. The axis is dropped."""
    gray = _converted(_core.rgb_to_gray, x, axis, chosen(_core.lumas, standard))
    # An empty image comes back with all its channels.
    return _core.reshape(gray, with_length(x.shape, axis % x.ndim))


def gray_to_rgb(x: Array, /, *, axis: int = -1) -> Array:
    """Three equal channels on a new axis, in the same data type and with no copy."""
    gray = expand_dims(x, axis)
    return broadcast_to(gray, with_length(gray.shape, axis % gray.ndim, 3))


def rgb_to_hsv(x: Array, /, *, axis: int = -1) -> Array:
    """Hue in turns and saturation, both from 0 to 1, and the greatest channel."""
    return _converted(_core.rgb_to_hsv, x, axis)


def hsv_to_rgb(x: Array, /, *, axis: int = -1) -> Array:
    """The inverse of `rgb_to_hsv`. The hue is taken modulo 1."""
    return _converted(_core.hsv_to_rgb, x, axis)


def rgb_to_ycbcr(x: Array, /, *, axis: int = -1, standard: Standard = "bt601") -> Array:
    """From RGB of 0 to 1, to luma of 16 to 235 and chroma of 16 to 240."""
    return _converted(_core.rgb_to_ycbcr, x, axis, chosen(_core.lumas, standard))


def ycbcr_to_rgb(x: Array, /, *, axis: int = -1, standard: Standard = "bt601") -> Array:
    """The inverse of `rgb_to_ycbcr`."""
    return _converted(_core.ycbcr_to_rgb, x, axis, chosen(_core.lumas, standard))
