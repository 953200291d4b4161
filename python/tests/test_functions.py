"""The standard's functions, beside NumPy's."""

import itertools

import flashover as xp
import numpy
import pytest
import scipy.special

RANDOM = numpy.random.default_rng(0)
BLOCK = RANDOM.normal(size=(2, 3, 4))
SQUARES = RANDOM.normal(size=(2, 3, 3)) + 1j * RANDOM.normal(size=(2, 3, 3))
AWKWARD = numpy.array([-7.5, -1.0, -0.0, 0.0, 0.1, 1.0, 2.5, numpy.nan])
TYPES = [*xp.__array_namespace_info__().dtypes(device="cpu").values(), xp.float16]

UNARY = """abs acos acosh asin asinh atan atanh conj cos cosh exp expm1 imag isfinite isinf isnan
log log10 log1p log2 negative positive real reciprocal round sign sin sinh sqrt square tan tanh"""
BINARY = """add atan2 copysign divide equal floor_divide greater greater_equal hypot less less_equal
logaddexp logical_and logical_or logical_xor maximum minimum multiply not_equal pow remainder
subtract"""


def together(m, arrays):
    if m is xp:
        xp.eval(*arrays)
    return arrays


def test_promotion_is_numpys():
    for a, b in itertools.product(TYPES, [*TYPES, True, 1, 1.0, 1j]):
        assert xp.result_type(a, b) == numpy.result_type(a, b)
        other = xp.ones((), dtype=b) if isinstance(b, numpy.dtype) else b
        assert (other * xp.ones(2, dtype=a)).dtype == numpy.result_type(a, b)


@pytest.mark.parametrize("values", [AWKWARD, SQUARES, SQUARES * 1e-3], ids=["real", "big", "small"])
def test_unary(agree, values):
    agree(lambda m, x: together(m, [getattr(m, name)(x) for name in UNARY.split()]), values)


def test_beyond_the_standard():
    x = xp.asarray(values := numpy.array([0.1, 1.0, 2.5]))
    for name in xp.special.__all__:
        wanted = getattr(scipy.special, name)(values)
        numpy.testing.assert_allclose(getattr(xp.special, name)(x), wanted, atol=1e-15)
    numpy.testing.assert_allclose(xp.cbrt(-x) * xp.rsqrt(x), -(values ** (-1 / 6)))


def test_narrow_indices():
    found = xp.stack(xp.nonzero(xp.asarray(BLOCK > 0), dtype=xp.int32))
    numpy.testing.assert_array_equal(found, numpy.int32(numpy.nonzero(BLOCK > 0)), strict=True)
    with pytest.raises(TypeError, match="2147483648 elements"):
        xp.nonzero(xp.zeros(2**31), dtype=xp.int32)


def test_complex_limits(agree):
    def apply(m, z):
        names = "acos acosh asin asinh atan atanh cos cosh exp sin sinh sqrt tan tanh".split()
        results = [getattr(m, name)(z) for name in names]
        # The sign of many limits is left open.
        return together(m, [abs(part(w)) for w in results for part in (m.real, m.imag)])

    parts = [-numpy.inf, -2.0, 0.5, numpy.inf, numpy.nan]
    agree(apply, [complex(x, y) for x in parts for y in parts] + [complex(numpy.inf, 0)])


def test_binary(agree):
    agree(
        lambda m, x: together(m, [getattr(m, name)(x[:, None], x) for name in BINARY.split()]),
        AWKWARD,
    )


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_nextafter(agree, dtype):
    values = numpy.append(AWKWARD, numpy.inf).astype(dtype)
    agree(lambda m, x: m.nextafter(x[:, None], x), values, tolerance=0)


@pytest.mark.parametrize("dtype", ["int8", "uint32", "int64"])
def test_integers(agree, dtype):
    def apply(m, x):
        y = x[:, None]
        return together(m, [x // y, x % y, x & y, ~x, x >> 1, 3 - x, -x, abs(x), m.sign(x), x / 2])

    agree(apply, numpy.array([-128, -7, -1, 0, 2, 7]).astype(dtype))


CASES = {
    "sum": lambda m, x: (m.sum(x), m.sum(x, axis=(0, -1), keepdims=True), m.sum(x, axis=())),
    "counts": lambda m, x: (m.sum(x > 0), m.count_nonzero(x > 0, axis=1), m.any(x > 1, axis=0)),
    "moments": lambda m, x: (m.mean(x, axis=1), m.std(x, axis=-1, correction=1), m.var(x)),
    "extremes": lambda m, x: (m.max(x, axis=0), m.min(x), m.argmin(x, axis=1), m.argmax(x)),
    "labels": lambda m, x: m.argmin(x, axis=1)[::-1, 1:, None] <= m.arange(3),
    "running": lambda m, x: m.cumulative_sum(x, axis=1, include_initial=True),
    "diff": lambda m, x: m.diff(x, axis=1, n=2, prepend=x[:, :1]),
    "axes": lambda m, x: (m.permute_dims(x, (1, 2, 0)), m.moveaxis(x, 0, -1), m.flip(x, axis=1)),
    "reshape": lambda m, x: (m.reshape(x.mT, (-1, 2)), m.expand_dims(x, axis=-2)),
    "join": lambda m, x: (m.concat([x, x[:, :1]], axis=1), m.stack([x, -x], axis=-1)),
    "roll": lambda m, x: (m.roll(x, 5), m.roll(x, (1, -1), axis=(0, 2)), m.tile(x, (2, 1))),
    "repeat": lambda m, x: (m.repeat(x, 2, axis=1), m.repeat(x, m.asarray([2, 0, 1]), axis=1)),
    "triangles": lambda m, x: (m.tril(x, k=1), m.triu(x, k=-1), m.linalg.diagonal(x, offset=1)),
    "choices": lambda m, x: (m.where(x > 0, x, 2), m.clip(x, -0.5, 0.5), *m.nonzero(x > 0)),
    "sort": lambda m, x: (m.sort(x, axis=1), m.take_along_axis(x, m.argsort(x), axis=-1)),
    "unique": lambda m, x: m.unique_all(m.astype(x * 2, m.int32)),
    "empty": lambda m, x: (m.sum(x[:0], axis=0), m.concat([x[:0]] * 2, axis=1), x[..., :0].mT @ x),
    "counting": lambda m, x: (m.arange(9, -3, -2), m.arange(0, 1, 0.3), m.linspace(1, 2j, 5)),
    "grids": lambda m, x: (m.eye(2, 4, k=1), *m.meshgrid(x[0, 0], x[0, :, 0])),
    "products": lambda m, x: (x @ x[0].T, x[0, :, 0] @ x, m.tensordot(x, x, axes=([0], [0]))),
    "fft": lambda m, x: (m.fft.fft(x, n=5, axis=1), m.fft.ifftn(x, norm="ortho")),
    "rfft": lambda m, x: (m.fft.rfftn(x, axes=(2, 0)), m.fft.irfft(x + 0j, n=7), m.fft.ihfft(x)),
    "frequencies": lambda m, x: (m.fft.fftfreq(5, d=0.1), m.fft.ifftshift(x)),
    "norms": lambda m, x: [m.linalg.matrix_norm(x, ord=p) for p in ("fro", "nuc", 1, -numpy.inf)],
    "pinv": lambda m, x: (m.linalg.pinv(x), m.linalg.matrix_rank(x), m.linalg.svdvals(x)),
}


@pytest.mark.parametrize("name", CASES)
def test_function(agree, name):
    agree(CASES[name], BLOCK)


def test_nan_is_never_passed_over(agree):
    def apply(m, x):
        places = [m.searchsorted(x, x, side=side) for side in ("left", "right")]
        return m.max(x), m.min(x), m.argmax(x), m.argmin(x), *places

    agree(apply, AWKWARD)


@pytest.mark.parametrize("dtype", ["float32", "int8", "bool"])
def test_the_first_extreme_wins(agree, device, dtype):
    values = RANDOM.integers(-1, 2, (5, 3000)).astype(dtype)
    if dtype == "float32":
        values[0, 1500::7], values[1], values[2], values[3] = numpy.nan, numpy.inf, -numpy.inf, 0
        values[3, 9::2] = -0.0
    places = [("argmin", 0), ("argmin", 1), ("argmax", 1), ("argmax", None)]
    chosen = places if device.backend != "opencl" else places[1:2]  # it is slow to compile
    agree(lambda m, x: [getattr(m, f)(x, axis=a) for f, a in chosen], values, device=device)


def test_complex_matrices(agree):
    def apply(m, x):
        la = m.linalg
        positive = x @ m.conj(x).mT
        (u, s, vh), (q, r), (w, v) = la.svd(x), la.qr(x[:, :, :2]), la.eigh(positive)
        rebuilt = [u * s[:, None] @ vh, q @ r, v * w[:, None] @ m.conj(v).mT]
        factors = [la.cholesky(positive, upper=upper) for upper in (False, True)]
        solved = [la.solve(x, x[0, 0]), la.matrix_power(x, -3), la.det(x), *la.slogdet(x)]
        return [*rebuilt, *factors, *solved, la.cross(x, x[0, 0]), m.vecdot(x, x[0], axis=-2)]

    agree(apply, SQUARES, tolerance=1e-8)


def test_every_device(agree, device):
    def apply(m, x):
        x[0, 1:] += x[1, :2] % 0.5
        return m.max(m.exp(x) - 1, axis=0), x[x > 0], m.searchsorted(x[0, 0, :1], x), x @ x.mT

    agree(apply, BLOCK.astype("float32"), device=device, tolerance=1e-5)
    moved = xp.arange(3, device=device).to_device("cpu")
    assert numpy.asarray(moved).tolist() == [0, 1, 2]


def test_random_streams():
    first, second = xp.random.Generator(1), xp.random.Generator(1)
    x = first.normal((100, 100))
    assert xp.all(x == second.normal((100, 100))) and xp.any(x != second.normal((100, 100)))
    assert abs(float(xp.std(x)) - 1) < 0.05


def test_everything_is_documented():
    parts = "color fft image linalg random signal sparse special vision".split()
    for module in (xp, *(getattr(xp, name) for name in parts)):
        for name in getattr(module, "__all__", dir(module)):
            item = getattr(module, name)
            assert name.startswith("_") or not callable(item) or item.__doc__, name
