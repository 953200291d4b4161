"""Linear algebra. Matrices lie on the last two axes, and earlier axes are batches."""

import math
from operator import index
from typing import Literal, NamedTuple

from . import _core, _statistics
from ._core import Array
from ._creation import eye
from ._manipulation import broadcast_to, matrix_transpose, moveaxis, require_rank, roll
from ._products import matmul, paired_vectors, tensordot, vecdot
from ._types import Axes, DType, finfo, floating, promoted

__all__ = [
    "cholesky", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh", "inv", "matmul",
    "matrix_norm", "matrix_power", "matrix_rank", "matrix_transpose", "outer", "pinv", "qr",
    "slogdet", "solve", "svd", "svdvals", "tensordot", "trace", "vecdot", "vector_norm",
]  # fmt: skip


class EigenResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _matrices(x: Array) -> Array:
    require_rank(x, 2)
    return floating(x)


def _square(x: Array) -> Array:
    require_rank(x, 2)
    if x.shape[-1] != x.shape[-2]:
        raise ValueError(f"the matrices of shape {x.shape} are not square")
    return x


def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    """L such that `x` is `L @ conj(L.mT)`, or that adjoint. NaN unless `x` is positive definite."""
    return _core.cholesky(floating(_square(x)), upper)


def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The cross product of vectors of length 3 along an axis."""
    a, b = paired_vectors(x1, x2, axis)
    if a.shape[-1] != 3:
        raise ValueError(f"a cross product needs vectors of length 3, not {a.shape[-1]}")
    product = roll(a, 2, axis=-1) * roll(b, 1, axis=-1) - roll(a, 1, axis=-1) * roll(b, 2, axis=-1)
    return moveaxis(product, -1, axis)


def det(x: Array, /) -> Array:
    """The determinant."""
    x = floating(_square(x))
    return _core.cast(_core.determinant(x), x.dtype)[..., 0, 0]


def slogdet(x: Array, /) -> SlogdetResult:
    """The determinant's sign, and the logarithm of its magnitude, which does not overflow."""
    factors, swaps = _core.lu_of_transpose(floating(_square(x)))
    pivots = diagonal(factors)
    is_in_place = swaps[..., 0, :] == _core.flat_index(x.device, x.shape[-1:]) + 1
    signs = _core.sign(_core.select(is_in_place, pivots, -pivots))
    logs = _core.log(abs(pivots))
    return SlogdetResult(_statistics.prod(signs, axis=-1), _statistics.sum(logs, axis=-1))


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    """The diagonal that is `offset` above the main one."""
    require_rank(x, 2)
    return _core.diagonal(x, offset)[..., 0, :]


def trace(x: Array, /, *, offset: int = 0, dtype: DType | None = None) -> Array:
    """The sum of a diagonal."""
    return _statistics.sum(diagonal(x, offset=offset), axis=-1, dtype=dtype)


def _eigen(x: Array, is_hermitian: bool, wants_vectors: bool) -> EigenResult:
    values, vectors = _core.eigen(floating(_square(x)), is_hermitian, wants_vectors)
    return EigenResult(values[..., 0, :], vectors)


def eig(x: Array, /) -> EigenResult:
    """Complex eigenvalues in no order, and their unit eigenvectors as columns."""
    return _eigen(x, False, True)


def eigvals(x: Array, /) -> Array:
    """Complex eigenvalues, in no order."""
    return _eigen(x, False, False).eigenvalues


def eigh(x: Array, /) -> EigenResult:
    """Ascending eigenvalues, and eigenvectors as columns, from a Hermitian lower triangle."""
    return _eigen(x, True, True)


def eigvalsh(x: Array, /) -> Array:
    """Ascending eigenvalues, from a Hermitian lower triangle."""
    return _eigen(x, True, False).eigenvalues


def inv(x: Array, /) -> Array:
    """The inverse, or NaN for a matrix with a zero pivot."""
    return _core.inverse(floating(_square(x)))


def solve(x1: Array, x2: Array, /) -> Array:
    """X such that `x1 @ X` is `x2`; for a singular matrix, the shortest that comes nearest."""
    require_rank(x2, 1)
    a, b = promoted(floating(_square(x1)), x2[:, None] if x2.ndim == 1 else x2)
    if a.shape[-1] != b.shape[-2]:
        raise ValueError(f"the shapes {x1.shape} and {x2.shape} differ in their rows")
    return _core.solve(a, b)[..., 0 if x2.ndim == 1 else slice(None)]


def matrix_power(x: Array, n: int, /) -> Array:
    """The product of `n` copies of each matrix, or of its inverse if `n` is negative."""
    x = inv(x) if index(n) < 0 else _square(x)
    if n == 0:
        return broadcast_to(eye(x.shape[-1], dtype=x.dtype, device=x.device), x.shape)
    result = _core.copy(x)
    for bit in f"{abs(n):b}"[1:]:
        result = matmul(result, result)
        result = matmul(result, x) if bit == "1" else result
    return result


def outer(x1: Array, x2: Array, /) -> Array:
    """The product of each element of one vector with each of another."""
    if x1.ndim != 1 or x2.ndim != 1:
        raise ValueError(f"the shapes {x1.shape} and {x2.shape} are not both of vectors")
    return x1[:, None] * x2


def qr(x: Array, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """Orthonormal columns Q, which are square if 'complete', and an upper triangle R."""
    if mode not in ("reduced", "complete"):
        raise ValueError(f"the mode is 'reduced' or 'complete', not {mode!r}")
    x = _matrices(x)
    return QRResult(*_core.qr(x, min(x.shape[-2:]) if mode == "reduced" else x.shape[-2]))


def svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult:
    """U, descending singular values S, and Vh. With `full_matrices`, U and Vh are square."""
    left, values, right = _core.svd(_matrices(x), True, full_matrices)
    return SVDResult(left, values[..., 0, :], right)


def svdvals(x: Array, /) -> Array:
    """The singular values, descending."""
    return _core.svd(_matrices(x), False, False)[1][..., 0, :]


def _is_noise(values: Array, x: Array, rtol: float | Array | None) -> Array:
    if rtol is None:
        rtol = max(x.shape[-2:]) * finfo(values).eps
    return values <= values[..., :1] * (rtol[..., None] if isinstance(rtol, Array) else rtol)


def matrix_rank(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """How many singular values exceed `rtol` times the greatest; by default, its rounding."""
    return _statistics.count_nonzero(~_is_noise(svdvals(x), x, rtol), axis=-1)


def pinv(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """The pseudo-inverse, from the singular values that `matrix_rank` counts."""
    left, values, right = svd(x, full_matrices=False)
    inverses = _core.select(_is_noise(values, x, rtol), 0, 1 / values)
    return matmul(_core.conj(right).mT, inverses[..., None] * _core.conj(left).mT)


def vector_norm(x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Array:
    """The `ord`th root of the sum of magnitudes to that power. Order 0 counts non-zeros."""
    x = floating(x)
    return _core.cast(_core.vector_norm(x, axis, keepdims, ord), finfo(x).dtype)


def matrix_norm(
    x: Array, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] | None = "fro"
) -> Array:
    """Frobenius, nuclear, or the greatest column sum (1), singular value (2) or row sum (inf).

    A negative order takes the least instead.
    """
    x = _matrices(x)
    if ord is None or ord == "fro":
        return vector_norm(x, axis=(-2, -1), keepdims=keepdims)
    if ord in ("nuc", 2, -2):
        sizes = svdvals(x)
    elif ord in (1, -1, math.inf, -math.inf):
        sizes = vector_norm(x, axis=-2 if ord in (1, -1) else -1, ord=1)
    else:
        raise ValueError(f"a matrix has no norm of order {ord!r}")
    norm = vector_norm(sizes, axis=-1, ord=1 if ord == "nuc" else math.inf * ord)
    return norm[..., None, None] if keepdims else norm
