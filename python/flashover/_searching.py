"""Choosing, sorting and searching, and arrays as sets."""

from typing import Literal, NamedTuple

from numpy.lib.array_utils import normalize_axis_index

from . import _core
from ._core import Array
from ._creation import full, zeros_like
from ._exchange import asarray
from ._indexing import take
from ._manipulation import concat, flatten
from ._statistics import cumulative_sum, diff
from ._types import iinfo, int64, promoted


def where(condition: Array, x1: Array | complex, x2: Array | complex, /) -> Array:
    """`x1` where the condition holds, and `x2` elsewhere."""
    if not isinstance(x1, Array) and not isinstance(x2, Array):
        x1 = asarray(x1, device=condition.device)
    return _core.select(condition, x1, x2)


def clip(x: Array, /, min: Array | float | None = None, max: Array | float | None = None) -> Array:
    """Each element brought within the bounds, in its own data type. NaN spreads."""
    if x.dtype.kind in "iu":
        limits = iinfo(x)
        min = None if isinstance(min, int) and min < limits.min else min
        max = None if isinstance(max, int) and max > limits.max else max
    if min is None and max is None:
        return _core.copy(x)
    raised = x if min is None else _core.maximum(x, min)
    return _core.cast(raised if max is None else _core.minimum(raised, max), x.dtype)


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The elements in order along an axis. It is always stable, and NaN always comes last."""
    return _core.sort(x, normalize_axis_index(axis, x.ndim), descending, False)


def argsort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """Where along the axis each element of `sort` comes from."""
    return _core.sort(x, normalize_axis_index(axis, x.ndim), descending, True)


def searchsorted(
    x1: Array,
    x2: Array | float,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
) -> Array:
    """Where each of `x2` would go in the vector `x1`, which ascends in the order `sorter`."""
    if side not in ("left", "right"):
        raise ValueError(f"the side is 'left' or 'right', not {side!r}")
    if not isinstance(x2, Array):
        x2 = full((), x2, dtype=_core.result_type(x1, x2), device=x1.device)
    line, values = promoted(x1 if sorter is None else take(x1, sorter), x2)
    return _core.count_before(line, values, side == "right")


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def _order(line: Array) -> Array:
    if line.dtype.kind != "c":
        return argsort(line)
    minor = argsort(_core.imag(line))
    return _core.lookup(minor, argsort(_core.lookup(_core.real(line), minor, 0)), 0)


def _starts_run(ordered: Array) -> Array:
    first = full(min(ordered.size, 1), True, device=ordered.device)
    return concat([first, ordered[1:] != ordered[:-1]])


def _run_lengths(starts: Array, total: int) -> Array:
    return diff(starts, append=full(1, total, device=starts.device))


def unique_all(x: Array, /) -> UniqueAll:
    """The distinct values, the first flat index of each, which each element is, and the counts."""
    order = _order(flatten(x))
    ordered = _core.lookup(flatten(x), order, 0)
    is_first = _starts_run(ordered)
    starts, inverse = _core.flat_nonzero(is_first), zeros_like(order)
    _core.scatter(inverse, order, cumulative_sum(is_first, dtype=int64) - 1)
    return UniqueAll(
        _core.lookup(ordered, starts, 0),
        _core.lookup(order, starts, 0),
        _core.reshape(inverse, x.shape),
        _run_lengths(starts, x.size),
    )


def unique_inverse(x: Array, /) -> UniqueInverse:
    """The distinct values, and which of them each element is."""
    found = unique_all(x)
    return UniqueInverse(found.values, found.inverse_indices)


def unique_counts(x: Array, /) -> UniqueCounts:
    """The distinct values, and how often each occurs."""
    line = flatten(x)
    ordered = _core.lookup(line, _order(line), 0) if x.dtype.kind == "c" else sort(line)
    starts = _core.flat_nonzero(_starts_run(ordered))
    return UniqueCounts(_core.lookup(ordered, starts, 0), _run_lengths(starts, x.size))


def unique_values(x: Array, /) -> Array:
    """The distinct values, ascending. Every NaN is distinct."""
    return unique_counts(x).values
