"""Random arrays, from the counter-based generator Philox. They fuse like any others."""

import secrets

from . import _core
from ._core import Array
from ._types import DeviceLike, DType, ShapeLike, as_tuple, default_float

__all__ = ["Generator"]


class Generator:
    """A stream of random numbers, which starts from `seed` or else from the system's entropy."""

    def __init__(self, seed: int | None = None) -> None:
        self._engine = _core.RandomEngine()
        self._engine.set_seed(secrets.randbits(64) if seed is None else seed % 2**64)

    def uniform(
        self, shape: ShapeLike = (), *, dtype: DType | None = None, device: DeviceLike = None
    ) -> Array:
        """Floats from 0 to before 1, or integers over the whole range of their type."""
        return self._draw(False, shape, dtype, device)

    def normal(
        self, shape: ShapeLike = (), *, dtype: DType | None = None, device: DeviceLike = None
    ) -> Array:
        """Floats with a mean of 0 and a variance of 1."""
        return self._draw(True, shape, dtype, device)

    def _draw(
        self, is_normal: bool, shape: ShapeLike, dtype: DType | None, device: DeviceLike
    ) -> Array:
        place = _core.device(device)
        dtype = default_float(place) if dtype is None else _core.dtype(dtype)
        return self._engine.draw(is_normal, as_tuple(shape), dtype, place)
