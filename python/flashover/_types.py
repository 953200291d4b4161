"""Data types, which are NumPy's, and what the namespace says about itself."""

from collections.abc import Mapping, Sequence
from enum import Enum
from operator import index
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy

from . import _core
from ._core import Array, Device

DType: TypeAlias = numpy.dtype
DeviceLike: TypeAlias = Device | str | None
Axes: TypeAlias = int | tuple[int, ...] | None
ShapeLike: TypeAlias = int | Sequence[int]
_Choice = TypeVar("_Choice", bound=Enum)
_Item = TypeVar("_Item")

bool_ = numpy.dtype("bool")
int8, int16, int32, int64 = map(numpy.dtype, ("int8", "int16", "int32", "int64"))
uint8, uint16, uint32, uint64 = map(numpy.dtype, ("uint8", "uint16", "uint32", "uint64"))
float16, float32, float64 = map(numpy.dtype, ("float16", "float32", "float64"))
complex64, complex128 = map(numpy.dtype, ("complex64", "complex128"))


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType


def as_tuple(numbers: Any) -> tuple[int, ...]:
    if hasattr(numbers, "__index__") and getattr(numbers, "ndim", 0) == 0:
        return (index(numbers),)
    return tuple(map(index, numbers))


def chosen(choices: Mapping[str, _Item], name: str) -> _Item:
    if name not in choices:
        raise ValueError(f"{name!r} is not one of {list(choices)}")
    return choices[name]


def named(choices: type[_Choice], name: str) -> _Choice:
    return chosen(choices.__members__, name)


def dtype_of(item: DType | Array) -> DType:
    return item.dtype if isinstance(item, Array) else _core.dtype(item)


def default_float(device: Device) -> DType:
    return float64 if device.has_float64 else float32


def floating(x: Array) -> Array:
    return x if x.dtype.kind in "fc" else _core.cast(x, default_float(x.device))


def promoted(*arrays: Array) -> list[Array]:
    dtype = _core.result_type(*arrays)
    return [_core.cast(x, dtype) for x in arrays]


def astype(x: Array, dtype: DType, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """The elements in another data type. A float is truncated to become an integer."""
    dtype, place = _core.dtype(dtype), x.device if device is None else _core.device(device)
    if dtype == x.dtype and place == x.device:
        return _core.copy(x) if copy else x
    if dtype.itemsize < x.dtype.itemsize:
        return _core.to_device(_core.cast(x, dtype), place)
    return _core.cast(_core.to_device(x, place), dtype)


def can_cast(from_: DType | Array, to: DType, /) -> bool:
    """Whether promotion leads from one data type to the other."""
    return bool(_core.result_type(from_, to) == to)


def finfo(type: DType | Array, /) -> FloatInfo:
    """The limits of a floating type, or of the parts of a complex one."""
    info = numpy.finfo(dtype_of(type))
    limits = (float(limit) for limit in (info.eps, info.max, info.min, info.smallest_normal))
    return FloatInfo._make((info.bits, *limits, info.dtype))


def iinfo(type: DType | Array, /) -> IntegerInfo:
    """The limits of an integer type."""
    info = numpy.iinfo(dtype_of(type))
    return IntegerInfo(info.bits, info.max, info.min, info.dtype)


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether a data type is, or is of, any of the types or kinds, such as 'integral'."""
    return bool(numpy.isdtype(dtype, kind))


class __array_namespace_info__:
    """What this implementation of the standard offers."""

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self) -> Device:
        return _core.device()

    def devices(self) -> list[Device]:
        return list(_core.devices())

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, DType]:
        real = default_float(_core.device(device))
        return {
            "real floating": real,
            "complex floating": _core.result_type(real, complex64),
            "integral": int64,
            "indexing": int64,
        }

    def dtypes(
        self, *, device: DeviceLike = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        found = [bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64]
        found += [float32, complex64]
        if _core.device(device).has_float64:
            found += [float64, complex128]
        return {dtype.name: dtype for dtype in found if kind is None or isdtype(dtype, kind)}
