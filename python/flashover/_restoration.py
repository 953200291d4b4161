"""Taking noise and blur out of images."""

from collections.abc import Callable
from typing import Literal

from . import _core
from ._core import Array
from ._planes import float_planes, planes
from ._types import named


def bilateral(x: Array, /, *, spatial_sigma: float, value_sigma: float) -> Array:
    """Blurs among similar values, out to 1.5 spatial sigmas. Integers become float32."""
    return _core.bilateral(float_planes(x), spatial_sigma, value_sigma)


def mean_shift(
    x: Array, /, *, spatial_sigma: float, tolerance: float, steps: int = 5, color: bool = False
) -> Array:
    """Moves each pixel to the mean of those within `tolerance` and 1.5 sigmas, `steps` times.

    With `color`, three channels on axis -3 move as one. The data type is kept.
    """
    if color and x.shape[-3:-2] != (3,):
        raise ValueError(f"the shape {x.shape} does not have three channels on axis -3")
    return _core.mean_shift(planes(x), spatial_sigma, tolerance, steps, color)


def diffuse(
    x: Array,
    /,
    *,
    steps: int,
    time_step: float = 0.125,
    conductance: float = 1.0,
    flow: Literal["exponential", "quadratic", "curvature"] = "exponential",
) -> Array:
    """Anisotropic diffusion, which smooths slopes below `conductance` times a plane's usual one.

    The flows are Perona and Malik's two, and Whitaker and Xue's. Integers become float32.
    """
    apart = float_planes(x)[..., None, :, :]
    return _core.diffuse(apart, time_step, conductance, steps, named(_core.Flow, flow))[
        ..., 0, :, :
    ]


def _deconvolved(method: Callable[..., Array], x: Array, blur: Array, *settings: float) -> Array:
    return method(float_planes(x), planes(blur), *settings)


def tikhonov(x: Array, blur: Array, /, *, penalty: float) -> Array:
    """Undoes a convolution with `blur` by least squares, with a penalty on the result's size.

    The edges repeat, batches broadcast, and integers become float32.
    """
    return _deconvolved(_core.tikhonov, x, blur, penalty)


def landweber(x: Array, blur: Array, /, *, steps: int, step_size: float = 1.0) -> Array:
    """As `tikhonov`, by gradient descent from `x`. Any number of steps costs the same."""
    return _deconvolved(_core.landweber, x, blur, steps, step_size)


def richardson_lucy(x: Array, blur: Array, /, *, steps: int) -> Array:
    """As `tikhonov`, towards the likeliest image under Poisson noise. Neither may be negative."""
    return _deconvolved(_core.richardson_lucy, x, blur, steps)
