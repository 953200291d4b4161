"""What the functions of images share. A plane is the last two axes."""

from typing import Literal

from . import _core
from ._core import Array
from ._manipulation import require_rank
from ._types import ShapeLike, as_tuple, float32, float64

Border = Literal["reflect", "mirror", "nearest", "wrap", "constant"]
Interpolation = Literal["nearest", "lower", "linear", "cosine", "cubic"]


def planes(x: Array) -> Array:
    require_rank(x, 2)
    if x.dtype.kind == "c":
        raise TypeError(f"an image is real, not {x.dtype}")
    return x


def one_plane(x: Array) -> Array:
    if x.ndim != 2:
        raise ValueError(f"the shape {x.shape} is not of one plane")
    return planes(x)


def float_planes(x: Array) -> Array:
    return _core.cast(planes(x), float64 if x.dtype == float64 else float32)


def pair(numbers: ShapeLike) -> tuple[int, ...]:
    """For the rows and the columns, from one number or two."""
    given = as_tuple(numbers)
    if len(given) not in (1, 2):
        raise ValueError(f"{numbers} is not one number, or one each for the rows and the columns")
    return given[0], given[-1]
