"""Sparse matrices of floats. Entries that repeat are summed."""

from typing import Any, Literal

from . import _core
from ._core import Array, Device
from ._exchange import asarray
from ._types import DeviceLike, DType, floating, int32, named

__all__ = ["Matrix", "from_dense", "from_parts", "from_scipy"]

Format = Literal["csr", "csc", "coo"]


class Matrix:
    """A value that has `@`, `+`, `-` and products with numbers. The functions here make one."""

    __array_ufunc__ = None  # NumPy's operators give way

    def __init__(self, core: _core.Sparse) -> None:
        self._core = core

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
        return self.parts[0].dtype

    @property
    def device(self) -> Device:
        return self.parts[0].device

    @property
    def T(self) -> "Matrix":
        """The transpose, which copies nothing: CSR becomes CSC."""
        return Matrix(self._core.transposed())

    def asformat(self, format: Format) -> "Matrix":
        return Matrix(self._core.converted(named(_core.Format, format)))

    def to_dense(self) -> Array:
        return self._core.to_dense()

    def _beside(self, other: "Matrix | Array") -> _core.Sparse:
        dtype = _core.result_type(self.dtype, other.dtype)
        if dtype == self.dtype:
            return self._core
        return self._core.with_values(_core.cast(self.parts[0], dtype))

    def __matmul__(self, other: "Matrix | Array") -> Any:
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

    def __add__(self, other: "Matrix") -> "Matrix":
        if not isinstance(other, Matrix):
            return NotImplemented
        if self.shape != other.shape:
            raise ValueError(f"the shapes {self.shape} and {other.shape} differ")
        return Matrix(self._beside(other).plus(other._beside(self)))

    def __mul__(self, factor: complex) -> "Matrix":
        if not isinstance(factor, int | float | complex):
            return NotImplemented
        return Matrix(self._core.with_values(self.parts[0] * factor))

    __rmul__ = __mul__

    def __neg__(self) -> "Matrix":
        return self * -1

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self + -other

    def __reduce__(self) -> Any:
        return from_parts, (*self.parts, self.shape, self.format)

    def __repr__(self) -> str:
        entries = f"{self.parts[0].size} entries of {self.dtype}"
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
