"""Arrays on CPUs and GPUs, fused at run time, with the Python Array API standard."""

from math import e, inf, nan, pi

from . import _methods, color, fft, image, linalg, random, signal, sparse, special, vision
from ._core import (
    Array, Device, __version__, abs, acos, acosh, add, asin, asinh, atan, atan2, atanh, bitwise_and,
    bitwise_invert, bitwise_left_shift, bitwise_or, bitwise_right_shift, bitwise_xor, cbrt, ceil,
    conj, copysign, cos, cosh, device, divide, equal, eval, exp, expm1, floor, floor_divide,
    greater, greater_equal, hypot, imag, isfinite, isinf, isnan, less, less_equal, log, log10,
    log1p, log2, logaddexp, logical_and, logical_not, logical_or, logical_xor, maximum, minimum,
    multiply, negative, nextafter, not_equal, positive, pow, real, reciprocal, remainder,
    result_type, round, rsqrt, set_default_device, sign, signbit, sin, sinh, sqrt, square, subtract,
    synchronize, tan, tanh, trunc,
)  # fmt: skip
from ._creation import (
    arange, empty, empty_like, eye, full, full_like, linspace, meshgrid, ones, ones_like, tril,
    triu, zeros, zeros_like,
)  # fmt: skip
from ._exchange import asarray, from_dlpack
from ._indexing import nonzero, take, take_along_axis
from ._manipulation import (
    broadcast_arrays, broadcast_to, concat, expand_dims, flip, matrix_transpose, moveaxis,
    permute_dims, repeat, reshape, roll, squeeze, stack, tile, unstack,
)  # fmt: skip
from ._products import matmul, tensordot, vecdot
from ._searching import (
    argsort, clip, searchsorted, sort, unique_all, unique_counts, unique_inverse, unique_values,
    where,
)  # fmt: skip
from ._statistics import (
    all, any, argmax, argmin, count_nonzero, cumulative_prod, cumulative_sum, diff, max, mean, min,
    prod, std, sum, var,
)  # fmt: skip
from ._types import (
    __array_namespace_info__, astype, can_cast, complex64, complex128, finfo, float16, float32,
    float64, iinfo, int8, int16, int32, int64, isdtype, uint8, uint16, uint32, uint64,
)  # fmt: skip
from ._types import bool_ as bool

__array_api_version__ = _methods.VERSIONS[-1]
newaxis = None

_methods.install()
