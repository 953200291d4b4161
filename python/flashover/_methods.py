"""The methods of Array that need no short path."""

import copyreg
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy

from . import _core, _numpy
from ._core import Array, Device
from ._exchange import asarray, dlpack_device, to_dlpack, to_numpy
from ._manipulation import along, concat, matrix_transpose
from ._products import matmul
from ._types import DeviceLike

VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12")


def _item(x: Array) -> Any:
    if x.ndim != 0:
        raise TypeError(f"only an array with no axes is a number, not one of shape {x.shape}")
    return to_numpy(x).item()


def _truth(x: Array, /) -> bool:
    if x.size != 1:
        raise ValueError(f"an array of shape {x.shape} is neither true nor false; use any or all")
    return bool(to_numpy(x).item())


def _index(x: Array, /) -> int:
    if x.dtype.kind not in "iu":
        raise TypeError(f"an index is an integer, not {x.dtype}")
    return int(_item(x))


def _length(x: Array, /) -> int:
    if x.ndim == 0:
        raise TypeError("an array with no axes has no length")
    return x.shape[0]


def _iterate(x: Array, /) -> Iterator[Array]:
    return (x[place] for place in range(len(x)))


def _describe(x: Array, /) -> str:
    options = numpy.get_printoptions()
    is_summary, edge = x.size > options["threshold"], options["edgeitems"]
    shown = x
    # Only the edges are computed and fetched, with one element more for NumPy to leave out.
    for axis, length in enumerate(x.shape):
        if is_summary and length > 2 * edge + 1:
            ends = [slice(edge + 1), slice(length - edge, None)]
            shown = concat([along(shown, axis, end) for end in ends], axis=axis)
    threshold = 0 if is_summary else sys.maxsize
    text = numpy.array2string(to_numpy(shown), separator=", ", prefix="Array(", threshold=threshold)
    shape = f"shape={x.shape}, " if is_summary or x.size == 0 else ""
    return f"Array({text}, {shape}dtype={x.dtype}, device='{x.device}')"


def _format(x: Array, style: str, /) -> str:
    return format(_item(x), style) if style else str(x)


def _namespace(x: Array, /, *, api_version: str | None = None) -> ModuleType:
    if api_version is not None and api_version not in VERSIONS:
        raise ValueError(f"the standard's version is one of {VERSIONS}, not {api_version!r}")
    return sys.modules["flashover"]


def _to_device(x: Array, device: DeviceLike, /, *, stream: Any = None) -> Array:
    """The same elements on another device."""
    if stream is not None:
        raise ValueError("a device has one queue, so no stream can be chosen")
    return asarray(x, device=_core.device(device))


def _transpose(x: Array) -> Array:
    """The transpose of a matrix."""
    if x.ndim > 2:
        raise ValueError(f"the shape {x.shape} is not of a matrix; use mT or permute_dims")
    return matrix_transpose(x) if x.ndim == 2 else x


def _multiply(x1: Any, x2: Any, /) -> Any:
    if not isinstance(x1, Array | numpy.ndarray) or not isinstance(x2, Array | numpy.ndarray):
        return NotImplemented
    device = (x1 if isinstance(x1, Array) else x2).device
    return matmul(*(x if isinstance(x, Array) else asarray(x, device=device) for x in (x1, x2)))


def _multiply_in_place(x: Array, other: Array, /) -> Array:
    product = x @ other
    if product.shape != x.shape or product.dtype != x.dtype:
        raise ValueError(f"a product of {product.dtype} and shape {product.shape} does not fit")
    x[...] = product
    return x


def _restore(elements: numpy.ndarray, device: Device) -> Array:
    return asarray(elements, device=device)


def _find_device(name: str) -> Device:
    return _core.device(name)


def install() -> None:
    methods: dict[str, Any] = {
        "T": property(_transpose),
        "mT": property(matrix_transpose),
        "to_device": _to_device,
        "__array__": to_numpy,
        "__array_namespace__": _namespace,
        "__bool__": _truth,
        "__complex__": lambda x, /: complex(_item(x)),
        "__copy__": lambda x, /: _core.copy(x),
        "__deepcopy__": lambda x, memo, /: _core.copy(x),
        "__dlpack__": to_dlpack,
        "__dlpack_device__": dlpack_device,
        "__float__": lambda x, /: float(_item(x)),
        "__format__": _format,
        "__imatmul__": _multiply_in_place,
        "__index__": _index,
        "__int__": lambda x, /: int(_item(x)),
        "__iter__": _iterate,
        "__len__": _length,
        "__matmul__": _multiply,
        "__reduce__": lambda x, /: (_restore, (to_numpy(x), x.device)),
        "__repr__": _describe,
        "__rmatmul__": lambda x, other, /: _multiply(other, x),
    }
    for name, method in (methods | _numpy.methods()).items():
        setattr(Array, name, method)
    copyreg.pickle(Device, lambda device: (_find_device, (str(device),)))
