"""Arrays to and from other libraries."""

from typing import Any

import numpy

from . import _core
from ._core import Array, Device
from ._types import DeviceLike, DType, astype, complex64, float32

# DLPack's numbers for kinds of memory.
_CPU, _CUDA, _PINNED, _OPENCL, _MANAGED, _ONEAPI = 1, 2, 3, 4, 13, 14
_KINDS = {"cpu": _CPU, "cuda": _CUDA, "opencl": _OPENCL, "oneapi": _ONEAPI}

# Our CUDA stream keeps order with this one by itself.
_LEGACY_STREAM = 1
_NO_STREAM = -1


def to_numpy(x: Array, /, dtype: Any = None, copy: bool | None = None) -> numpy.ndarray:
    """A copy for NumPy, or with `copy=False` the array's own memory."""
    if copy is False:
        if x.device.backend != "cpu":
            raise ValueError(f"NumPy needs a copy of an array on {x.device}")
        return numpy.asarray(numpy.from_dlpack(x), dtype, copy=False)
    result = numpy.empty(x.shape, x.dtype)
    _core.to_host(x, result)
    return result if dtype is None else result.astype(dtype, copy=False)


def dlpack_device(x: Array, /) -> tuple[int, int]:
    return _KINDS[x.device.backend], x.device.index


def to_dlpack(
    x: Array,
    /,
    *,
    stream: Any = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A DLPack capsule, whose elements are ready for work on the consumer's `stream`."""
    moves = dl_device is not None and tuple(dl_device) != dlpack_device(x)
    if dl_device is not None and moves:
        if copy is False:
            raise BufferError(f"an array on {x.device} must be copied to reach {dl_device}")
        x = _core.to_device(x, _device_at(dl_device))
    elif copy:
        x = _core.copy(x)
    is_versioned = max_version is not None and max_version[0] >= 1
    capsule = _core.to_capsule(x, dlpack_device(x), is_versioned, moves or bool(copy))
    if x.device.backend != "cuda" or stream not in (None, _LEGACY_STREAM, _NO_STREAM):
        _core.synchronize(x.device)
    return capsule


def _device_at(place: tuple[int, int]) -> Device:
    kind, index = place
    if kind in (_CPU, _PINNED):
        return _core.device("cpu")
    if kind in (_CUDA, _MANAGED):
        return _core.device(f"cuda:{index}")
    raise BufferError(f"only CPU and CUDA memory can be shared, not DLPack's kind {int(kind)}")


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """An array in the memory of another library's, so that each sees the other's writes.

    Operations that read such memory launch at once. With `copy=True` they fuse as usual.
    Memory that is read-only, or on another device, is copied.
    """
    is_writable = True
    if not isinstance(x, Array):
        source = _device_at(x.__dlpack_device__())
        options = {"stream": _LEGACY_STREAM} if source.backend == "cuda" else {}
        try:
            capsule = x.__dlpack__(max_version=(1, 0), **options)
        except TypeError:  # from before DLPack had versions
            capsule = x.__dlpack__(**options)
        x, is_writable = _core.from_capsule(capsule, source)
    if copy is False and not is_writable:
        raise BufferError("read-only memory must be copied")
    return asarray(x, device=device, copy=copy if is_writable else True)


def asarray(
    obj: Any,
    /,
    *,
    dtype: DType | None = None,
    device: DeviceLike = None,
    copy: bool | None = None,
) -> Array:
    """An array from numbers, nested sequences, a buffer or any library's array.

    Another library's memory is shared only with `copy=False`.
    """
    if isinstance(obj, Array):
        result = astype(obj, obj.dtype if dtype is None else dtype, copy=bool(copy), device=device)
        if copy is False and result is not obj:
            raise ValueError("a change of data type or device needs a copy")
        return result
    if copy is False:
        shared = obj if hasattr(obj, "__dlpack__") else numpy.asarray(obj, copy=False)
        try:
            own = from_dlpack(shared, copy=False)
        except BufferError as error:
            raise ValueError(str(error)) from error
        return asarray(own, dtype=dtype, device=device, copy=False)
    if hasattr(obj, "__dlpack_device__") and obj.__dlpack_device__()[0] != _CPU:
        return asarray(from_dlpack(obj), dtype=dtype, device=device, copy=True)

    place, host = _core.device(device), numpy.asarray(obj, dtype)
    own_type = _core.dtype(host.dtype.newbyteorder("="))
    if dtype is None and not hasattr(obj, "dtype") and not place.has_float64:
        own_type = {"f": float32, "c": complex64}.get(own_type.kind, own_type)
    return _core.from_host(numpy.asarray(host, own_type, order="C"), host.shape, own_type, place)


def on_device(obj: Any, device: Device) -> Array:
    return asarray(obj, device=device)
