"""NumPy's functions on Flashover's arrays, which is how Dask computes on its chunks.

A call that has no counterpart here gets copies on the host, as it would of any array-like object.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy

from . import _core
from ._core import Array
from ._exchange import asarray, to_numpy

_NAMES = {
    "absolute": "abs", "amax": "max", "amin": "min", "arccos": "acos", "arccosh": "acosh",
    "arcsin": "asin", "arcsinh": "asinh", "arctan": "atan", "arctan2": "atan2", "arctanh": "atanh",
    "concatenate": "concat", "conjugate": "conj", "invert": "bitwise_invert",
    "left_shift": "bitwise_left_shift", "power": "pow", "right_shift": "bitwise_right_shift",
    "rint": "round", "transpose": "permute_dims",
}  # fmt: skip
_LIKE = (numpy.empty_like, numpy.full_like, numpy.ones_like, numpy.zeros_like)


def _converted(item: Any, kind: type, convert: Callable[[Any], Any]) -> Any:
    if type(item) in (list, tuple):
        return type(item)(_converted(part, kind, convert) for part in item)
    return convert(item) if isinstance(item, kind) else item


def _on_host(function: Any, args: Any, options: dict[str, Any]) -> Any:
    out = options.get("out")
    if any(isinstance(x, Array) for x in (out if isinstance(out, tuple) else (out,))):
        return NotImplemented  # the result would be lost in the copy
    options = {name: _converted(value, Array, to_numpy) for name, value in options.items()}
    return function(*_converted(args, Array, to_numpy), **options)


def _counterpart(function: Any) -> Any:
    name = function.__name__
    is_numpys = getattr(numpy, name, None) is function
    return getattr(sys.modules["flashover"], _NAMES.get(name, name), None) if is_numpys else None


def array_ufunc(x: Array, ufunc: Any, method: str, /, *args: Any, **options: Any) -> Any:
    for arg in args:
        if hasattr(arg, "__array_ufunc__") and not isinstance(arg, Array | numpy.ndarray):
            return NotImplemented
    ours, dtype = _counterpart(ufunc), options.get("dtype")
    if method == "at" and isinstance(args[0], Array):
        return NotImplemented
    if ours is None or method != "__call__" or options.keys() - {"dtype"}:
        return _on_host(getattr(ufunc, method), args, options)
    operands = [
        arg
        if type(arg) in (bool, int, float, complex)
        else asarray(arg, dtype=dtype, device=None if isinstance(arg, Array) else x.device)
        for arg in args
    ]
    return ours(*operands) if dtype is None else _core.cast(ours(*operands), dtype)


def _stand_in(x: Array) -> numpy.ndarray:
    return numpy.broadcast_to(numpy.empty((), x.dtype), x.shape)


@functools.cache
def _signature(function: Any) -> inspect.Signature | None:
    try:
        return inspect.signature(function)
    except (TypeError, ValueError):
        return None


def array_function(x: Array, function: Any, types: Any, args: Any, options: Any, /) -> Any:
    if not all(issubclass(kind, Array | numpy.ndarray) for kind in types):
        return NotImplemented
    if function in (numpy.shape, numpy.ndim, numpy.result_type):
        return function(*_converted(args, Array, _stand_in))
    given = {name: value for name, value in options.items() if value is not None or name == "axis"}
    if function in _LIKE and len(args) <= 2:
        shape = given.pop("shape", x.shape)
        given = {name: value for name, value in given.items() if name not in ("order", "subok")}
        args = (_core.full(numpy.broadcast_shapes(shape), 0, x.dtype, x.device), *args[1:])
        return _counterpart(function)(*args, **given)

    ours, placed = _counterpart(function), args
    if (signature := _signature(ours)) is None:
        return _on_host(function, args, options)
    # The standard wants keywords for much that NumPy takes by position.
    room = sum(one.kind != one.KEYWORD_ONLY for one in signature.parameters.values())
    if len(args) > room and (theirs := _signature(function)) is not None:
        placed = args[:room]
        given |= zip(list(theirs.parameters)[room:], args[room:], strict=False)
    move = functools.partial(asarray, device=x.device)
    try:
        return ours(*_converted(placed, numpy.ndarray, move), **given)
    except (TypeError, AttributeError):  # arguments that only NumPy takes
        return _on_host(function, args, options)


def methods() -> dict[str, Any]:
    """Those of NumPy's arrays that Dask calls."""

    def forward(function: Any) -> Any:
        return lambda x, /, *args, **options: function(x, *args, **options)

    def size_in_bytes(x: Array) -> int:
        return x.size * x.dtype.itemsize

    reductions = ("all", "any", "max", "mean", "min", "prod", "sum")
    return {name: forward(getattr(numpy, name)) for name in reductions} | {
        "astype": lambda x, dtype, **hints: asarray(x, dtype=dtype, copy=True),
        "copy": lambda x: _core.copy(x),
        "nbytes": property(size_in_bytes),
        "reshape": lambda x, *shape: numpy.reshape(x, shape[0] if len(shape) == 1 else shape),
        "__array_function__": array_function,
        "__array_priority__": 100,
        "__array_ufunc__": array_ufunc,
        "__sizeof__": size_in_bytes,
    }
