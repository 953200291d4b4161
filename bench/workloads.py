"""The workloads of workloads.cpp, written the way a NumPy user writes them.

Each function prepares its inputs, and returns what is timed. Axes are in the reverse order.
"""

from collections.abc import Callable

import flashover as xp
import numpy

Run = Callable[[], object]

WORKLOADS: dict[str, Callable[[], Run]] = {}
gpu = False  # whether to use the large sizes
random = xp.random.Generator(seed=0)


def workload(make: Callable[[], Run]) -> Callable[[], Run]:
    WORKLOADS[make.__name__] = make
    return make


def size(on_cpu: int, on_gpu: int) -> int:
    return on_gpu if gpu else on_cpu


def big() -> int:
    return size(1 << 24, 1 << 28)


def medium() -> int:
    return size(1 << 22, 1 << 26)


def side() -> int:
    return size(4096, 16384)


def pixels() -> int:
    return size(2048, 8192)


def stored(x: xp.Array) -> xp.Array:
    xp.eval(x)
    return x


def noise(*shape: int, dtype: numpy.dtype = xp.float32) -> xp.Array:
    return stored(random.uniform(shape, dtype=dtype))


def matrix() -> xp.Array:
    return noise(side(), side())


def image(*channels: int) -> xp.Array:
    return noise(*channels, pixels(), pixels())


def gaussian5() -> xp.Array:
    bell = numpy.exp(-0.5 * numpy.arange(-2, 3) ** 2)
    return xp.asarray(bell / bell.sum(), dtype=xp.float32)


def smooth_noise(sigma: float) -> xp.Array:
    blurred = xp.image.gaussian_filter(noise(pixels() + 32, pixels() + 32), sigma, mode="constant")
    return stored(blurred[16:-16, 16:-16])


def laplacian(n: int) -> xp.sparse.Matrix:
    cell = xp.arange(n * n, dtype=xp.int32)[:, None]
    columns = cell + xp.asarray([-n, -1, 0, 1, n], dtype=xp.int32)
    across = cell % n + xp.asarray([0, -1, 0, 1, 0], dtype=xp.int32)
    inside = (columns >= 0) & (columns < n * n) & (across >= 0) & (across < n)
    values = xp.astype(xp.where(columns == cell, 4, -1), xp.float32)
    starts = xp.cumulative_sum(xp.sum(inside, axis=1), include_initial=True)
    return xp.sparse.from_parts(values[inside], starts, columns[inside], (n * n, n * n), "csr")


def butterworth(x: xp.Array) -> Run:
    b = xp.asarray([0.00482434, 0.01929737, 0.02894606, 0.01929737, 0.00482434], dtype=xp.float32)
    a = xp.asarray([1, -2.36951301, 2.31398841, -1.05466541, 0.18737949], dtype=xp.float32)
    return lambda: xp.eval(xp.signal.lfilter(b, a, x))


@workload
def axpy() -> Run:
    x, y = noise(big()), noise(big())
    return lambda: xp.eval(2.5 * x + y)


@workload
def black_scholes() -> Run:
    s, x, r, v, t = (stored(noise(medium()) + 0.5) for _ in range(5))

    def run() -> None:
        spread = v * xp.sqrt(t)
        d1 = (xp.log(s / x) + (r + 0.5 * v * v) * t) / spread
        n1 = 0.5 + 0.5 * xp.special.erf(d1 * 0.70710678)
        n2 = 0.5 + 0.5 * xp.special.erf((d1 - spread) * 0.70710678)
        strike = x * xp.exp(-r * t)
        xp.eval(s * n1 - strike * n2, strike * (1 - n2) - s * (1 - n1))

    return run


@workload
def sum_all() -> Run:
    x = matrix()
    return lambda: float(xp.sum(x))


@workload
def sum_slow() -> Run:
    x = matrix()
    return lambda: xp.eval(xp.sum(x, axis=0))


@workload
def sum_view() -> Run:
    x, y = matrix(), matrix()
    return lambda: float(xp.sum(x[1:-1, 1:-1] * y[1:-1, 1:-1]))


@workload
def scan() -> Run:
    x = noise(big())
    return lambda: xp.eval(xp.cumulative_sum(x))


@workload
def scan_slow() -> Run:
    x = matrix()
    return lambda: xp.eval(xp.cumulative_sum(x, axis=0))


@workload
def where() -> Run:
    x = noise(big())
    # The indices have 32 bits in C++ too.
    return lambda: xp.eval(*xp.nonzero(x > 0.5, dtype=xp.int32))


@workload
def select() -> Run:
    x, y, z = noise(big()), noise(big()), noise(big())
    return lambda: xp.eval(xp.where(x > 0.5, y, z))


@workload
def lookup() -> Run:
    n = size(1 << 16, 1 << 20)
    x, rows = noise(n, 256), stored(noise(n // 2, dtype=xp.uint32) % n)
    # C++ does not check the indices either.
    return lambda: xp.eval(xp.take(x, rows, axis=0, check=False))


@workload
def assign() -> Run:
    outer, inner = matrix(), noise(side() - 2, side() - 2)

    def run() -> None:
        outer[1:-1, 1:-1] = inner
        xp.eval(outer)

    return run


@workload
def copy3d() -> Run:
    x = noise(*[size(256, 640)] * 3)
    return lambda: xp.eval(x[3:-3, 3:-3, 3:-3].copy())


@workload
def transpose() -> Run:
    x = matrix()
    return lambda: xp.eval(x.T)


@workload
def sort() -> Run:
    x = noise(medium())
    return lambda: xp.eval(xp.sort(x))


def convolution(x: xp.Array, kernel: xp.Array) -> Run:
    return lambda: xp.eval(xp.signal.convolve(x, kernel, mode="same"))


@workload
def convolve1() -> Run:
    return convolution(noise(medium()), noise(65))


@workload
def convolve2_5() -> Run:
    return convolution(noise(pixels() + 2, pixels() + 2)[1:-1, 1:-1], noise(5, 5))


@workload
def convolve2_17() -> Run:
    return convolution(image(), noise(17, 17))


@workload
def convolve2_sep() -> Run:
    x, k = image(), noise(15)
    return lambda: xp.eval(xp.signal.convolve_separable(x, k, k, mode="same"))


@workload
def convolve3() -> Run:
    return convolution(noise(*[size(128, 384)] * 3), noise(5, 5, 5))


@workload
def unwrap() -> Run:
    x = image()
    return lambda: xp.eval(xp.signal.windows(x, 8, step=4))


@workload
def wrap() -> Run:
    n = pixels()
    windows = noise((n - 8) // 4 + 1, (n - 8) // 4 + 1, 8, 8)
    return lambda: xp.eval(xp.signal.add_windows(windows, (n, n), step=4))


@workload
def iir_batch() -> Run:
    return butterworth(noise(size(256, 4096), 16384))


@workload
def iir_long() -> Run:
    return butterworth(noise(size(1 << 22, 1 << 24)))


@workload
def rgb2hsv() -> Run:
    x = image(3)
    return lambda: xp.eval(xp.color.rgb_to_hsv(x, axis=0))


@workload
def regions() -> Run:
    x = stored(smooth_noise(2.0) > 0.5)
    return lambda: xp.eval(xp.image.label(x, diagonal=True))


@workload
def fast() -> Run:
    x, threshold = smooth_noise(1.5), 20
    x = stored(xp.astype((x - xp.min(x)) * (255 / (xp.max(x) - xp.min(x))), xp.uint8))
    while xp.image.fast_corners(x, threshold=threshold).scores.size > 0.0055 * x.size:
        threshold += 1
    return lambda: xp.eval(*xp.image.fast_corners(x, threshold=threshold))


@workload
def nearest_ssd() -> Run:
    queries, points = noise(size(1024, 8192), 128), noise(size(16384, 131072), 128)
    return lambda: xp.eval(*xp.vision.nearest_neighbours(queries, points))


@workload
def nearest_hamming() -> Run:
    queries, points = (
        noise(n, 4, dtype=xp.uint64) for n in (size(2048, 16384), size(16384, 262144))
    )
    return lambda: xp.eval(*xp.vision.nearest_neighbours(queries, points, metric="hamming"))


@workload
def coo2dense() -> Run:
    x = matrix()
    entries = xp.sparse.from_dense(x * (x < 0.01), "coo")
    return lambda: xp.eval(entries.to_dense())


@workload
def spmv() -> Run:
    n = size(1024, 4096)
    a, x = laplacian(n), noise(n * n)
    return lambda: xp.eval(a @ x)


@workload
def medfilt() -> Run:
    x = image()
    return lambda: xp.eval(xp.image.median_filter(x, 5, mode="constant"))


@workload
def dilate() -> Run:
    x = image()
    return lambda: xp.eval(xp.image.dilate(x, 7))


@workload
def histogram() -> Run:
    x = noise(big())
    return lambda: xp.eval(xp.image.histogram(x, 256, range=(0, 1)))


@workload
def matmul() -> Run:
    n = size(1024, 8192)
    a, b = noise(n, n), noise(n, n)
    return lambda: xp.eval(a @ b)


@workload
def fft2() -> Run:
    x = noise(pixels(), pixels(), dtype=xp.complex64)
    return lambda: xp.eval(xp.fft.fftn(x))


@workload
def P_pi() -> Run:
    def run() -> int:
        x, y = random.uniform(big(), dtype=xp.float32), random.uniform(big(), dtype=xp.float32)
        return int(xp.count_nonzero(x * x + y * y < 1))

    return run


@workload
def P_heat() -> Run:
    start = image()

    def run() -> None:
        u = start.copy()
        for _ in range(20):
            u[1:-1, 1:-1] = 0.25 * (u[1:-1, :-2] + u[1:-1, 2:] + u[:-2, 1:-1] + u[2:, 1:-1])
        xp.eval(u)

    return run


@workload
def P_life() -> Run:
    ring = xp.asarray([[1, 1, 1], [1, 0, 1], [1, 1, 1]], dtype=xp.uint8)
    start = stored(xp.astype(image() < 0.3, xp.uint8))

    def run() -> None:
        alive = start
        for _ in range(20):
            n = xp.signal.convolve(alive, ring, mode="same", dtype=xp.uint8)
            alive = xp.astype((n == 3) | xp.logical_and(n == 2, alive), xp.uint8)
        xp.eval(alive)

    return run


@workload
def P_edges() -> Run:
    rgb, g = image(3), gaussian5()

    def run() -> None:
        blurred = xp.signal.convolve_separable(xp.color.rgb_to_gray(rgb, axis=0), g, g, mode="same")
        xp.eval(xp.astype(xp.hypot(*xp.image.sobel(blurred)) > 0.3, xp.uint8))

    return run


@workload
def P_harris() -> Run:
    x, g = image(), gaussian5()

    def run() -> None:
        dy, dx = xp.image.gradient(x)
        a, b, c = (
            xp.signal.convolve_separable(product, g, g, mode="same")
            for product in (dx * dx, dy * dy, dx * dy)
        )
        xp.eval(a * b - c * c - 0.04 * (a + b) * (a + b))

    return run


@workload
def P_softmax() -> Run:
    x = noise(size(16384, 262144), 1024)

    def run() -> None:
        e = xp.exp(x - xp.max(x, axis=1, keepdims=True))
        xp.eval(e / xp.sum(e, axis=1, keepdims=True))

    return run


@workload
def P_kmeans() -> Run:
    k = 32
    x, means = noise(size(1 << 18, 1 << 22), 16), noise(k, 16)

    def run() -> None:
        d = x[:, None] - means
        labels = xp.argmin(xp.sum(d * d, axis=2), axis=1)
        member = xp.astype(labels[:, None] == xp.arange(k), xp.float32)
        xp.eval(member.T @ x / xp.sum(member, axis=0)[:, None])

    return run


@workload
def P_nbody() -> Run:
    x, y, z, mass = (noise(size(4096, 32768)) for _ in range(4))

    def run() -> None:
        dx, dy, dz = x - x[:, None], y - y[:, None], z - z[:, None]
        inverse = xp.rsqrt(dx * dx + dy * dy + dz * dz + 1e-3)
        w = mass * inverse * inverse * inverse
        xp.eval(*(xp.sum(d * w, axis=1) for d in (dx, dy, dz)))

    return run


@workload
def P_cg() -> Run:
    n = size(512, 2048)
    a, b = laplacian(n), noise(n * n)

    def run() -> None:
        x, r, p, rr = xp.zeros_like(b), b.copy(), b, xp.vecdot(b, b)
        for _ in range(50):
            ap, previous = a @ p, rr
            alpha = rr / xp.vecdot(p, ap)
            x += alpha * p
            r -= alpha * ap
            rr = xp.vecdot(r, r)
            p = r + (rr / previous) * p
        xp.eval(x)

    return run


@workload
def S_small() -> Run:
    start, a, b = noise(1024), noise(1024), noise(1024)

    def run() -> None:
        x = start
        for _ in range(1000):
            x = x * a + b
            xp.eval(x)

    return run
