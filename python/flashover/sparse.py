"""Sparse matrices of floats. Entries that repeat are summed."""

from collections.abc import Callable
from typing import Any, Literal

from . import _core
from ._core import Array, Device
from ._exchange import asarray, to_numpy
from ._types import DeviceLike, DType, floating, int32, named

__all__ = ["Matrix", "from_dense", "from_parts", "from_scipy"]

Format = Literal["csr", "csc", "coo"]


class Matrix:
    """A value with `@`, and element-wise `+`, `-`, `*` and `/`. The functions here make one.

    A sum with an array is an array. `*` and `/` act only on the entries that are stored.
    """

    __array_ufunc__ = None  # NumPy's operators give way

    def __init__(self, core: _core.Sparse) -> None:
        self._core = core
        self._values = core.parts()[0]
        self._vector = (core.columns,), self._values.dtype

    @property
    def shape(self) -> tuple[int, int]:
        return self._core.rows, self._core.columns

    @property
    def format(self) -> str:
        return self._core.format.name

    @property
    def parts(self) -> tuple[Array, ...]:
        """The values, rows and columns, as `from_parts` takes them."""
        return tuple(self._core.parts())

    @property
    def dtype(self) -> DType:
        return self._values.dtype

    @property
    def device(self) -> Device:
        return self._values.device

    @property
    def nnz(self) -> int:
        """How many entries are stored."""
        return self._values.size

    @property
    def T(self) -> "Matrix":
        """The transpose, which copies nothing: CSR becomes CSC."""
        return Matrix(self._core.transposed())

    def asformat(self, format: Format) -> "Matrix":
        """In another format, with its entries in order and none repeated."""
        return Matrix(self._core.converted(named(_core.Format, format)))

    def to_dense(self) -> Array:
        """The same elements as an array."""
        return self._core.to_dense()

    def to_scipy(self) -> Any:
        """A copy as one of SciPy's sparse arrays, in the same format."""
        import scipy.sparse

        values, rows, columns = map(to_numpy, self.parts)
        parts = {
            "csr": (values, columns, rows),
            "csc": (values, rows, columns),
            "coo": (values, (rows, columns)),
        }
        return getattr(scipy.sparse, f"{self.format}_array")(parts[self.format], shape=self.shape)

    def _beside(self, other: "Matrix | Array") -> _core.Sparse:
        dtype = _core.result_type(self.dtype, other.dtype)
        if dtype == self.dtype:
            return self._core
        return self._core.with_values(_core.cast(self._values, dtype))

    def __matmul__(self, other: "Matrix | Array") -> Any:
        # Iterative solvers call this at every step.
        if isinstance(other, Array) and (other.shape, other.dtype) == self._vector:
            return self._core.times_rows(other)
        if not isinstance(other, Matrix | Array):
            return NotImplemented
        if other.shape[-2:][:1] != self.shape[1:]:
            raise ValueError(f"the shapes {self.shape} and {other.shape} share no inner length")
        if isinstance(other, Matrix):
            return Matrix(self._beside(other).times(other._beside(self)))
        x = _core.cast(other, _core.result_type(self.dtype, other))
        matrix = self._beside(x)
        return matrix.times_rows(x) if x.ndim == 1 else matrix.times_rows(x.mT).mT

    def __rmatmul__(self, other: Array) -> Array:
        if not isinstance(other, Array):
            return NotImplemented
        product: Array = self.T @ other if other.ndim < 2 else (self.T @ other.mT).mT
        return product

    def _paired(self, other: "Matrix") -> tuple[_core.Sparse, _core.Sparse]:
        if self.shape != other.shape:
            raise ValueError(f"the shapes {self.shape} and {other.shape} differ")
        return self._beside(other), other._beside(self)

    def _scaled(self, operation: Callable[[Array, Any], Array], other: Array | complex) -> Any:
        if not isinstance(other, Array | int | float | complex):
            return NotImplemented
        if isinstance(other, Array) and other.ndim > 2:
            raise ValueError(f"the shape {other.shape} does not broadcast to {self.shape}")
        each = self._core.at_entries(other) if isinstance(other, Array) else other
        return Matrix(self._core.with_values(operation(self._values, each)))

    def __add__(self, other: "Matrix | Array") -> Any:
        if isinstance(other, Matrix):
            return Matrix(_core.Sparse.plus(*self._paired(other)))
        return self.to_dense() + other if isinstance(other, Array) else NotImplemented

    def __mul__(self, other: "Matrix | Array | complex") -> Any:
        if isinstance(other, Matrix):
            return Matrix(_core.Sparse.times_each(*self._paired(other)))
        return self._scaled(_core.multiply, other)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Array | complex) -> Any:
        return self._scaled(_core.divide, other)

    def __neg__(self) -> "Matrix":
        return Matrix(self._core.with_values(-self._values))

    def __sub__(self, other: "Matrix | Array") -> Any:
        return self.to_dense() - other if isinstance(other, Array) else self + -other

    def __rsub__(self, other: Array) -> Any:
        return -self + other

    def __reduce__(self) -> Any:
        return from_parts, (*self.parts, self.shape, self.format)

    def __repr__(self) -> str:
        entries = f"{self.nnz} entries of {self.dtype}"
        return f"<{self.format} matrix of shape {self.shape}, with {entries} on {self.device}>"


def _narrow(indices: Array) -> Array:
    if indices.dtype.kind not in "iu":
        raise TypeError(f"indices are integers, not {indices.dtype}")
    # One that is too large must not wrap into range.
    narrow = _core.cast(indices, int32)
    return narrow if indices.dtype == int32 else _core.select(narrow == indices, narrow, 2**31 - 1)


def from_parts(
    values: Array, rows: Array, columns: Array, shape: tuple[int, int], format: Format = "coo"
) -> Matrix:
    """From the row and column of each value. A compressed axis has the starts of its lines."""
    parts = floating(values), _narrow(rows), _narrow(columns)
    return Matrix(_core.sparse_from_parts(named(_core.Format, format), *shape, *parts))


def from_dense(x: Array, /, format: Format = "csr") -> Matrix:
    """The elements of one matrix that are not zero."""
    if x.ndim != 2:
        raise ValueError(f"the shape {x.shape} is not of one matrix")
    return Matrix(_core.sparse_from_dense(floating(x), named(_core.Format, format)))


def from_scipy(matrix: Any, /, *, device: DeviceLike = None) -> Matrix:
    """A CSR copy of any of SciPy's sparse matrices."""
    csr = matrix.tocsr()
    values, rows, columns = (asarray(x, device=device) for x in (csr.data, csr.indptr, csr.indices))
    return from_parts(values, rows, columns, csr.shape, "csr")
