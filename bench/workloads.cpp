// The benchmark's workloads, written the way an ArrayFire user writes them.
#include "workload.hpp"

using namespace af;

static volatile double sink;

static int big() { return size(1 << 24, 1 << 28); }
static int medium() { return size(1 << 22, 1 << 26); }
static int side() { return size(4096, 16384); }
static int pixels() { return size(2048, 8192); }
static array vec(int n) { return noise(dim4(n)); }
static array matrix() { return noise(dim4(side(), side())); }
static array image(int channels = 1) { return noise(dim4(pixels(), pixels(), channels)); }
static array gaussian5() { return stored(gaussianKernel(5, 1, 1.0, 1.0)); }

static array smooth_noise(double sigma) {
    array g = gaussianKernel(2 * int(4 * sigma) + 1, 1, sigma, sigma);
    array padded = convolve(g, g, randu(pixels() + 32, pixels() + 32));
    return stored(padded(seq(16, pixels() + 15), seq(16, pixels() + 15)).copy());
}

static array laplacian(int n) {
    std::vector<int> row{0}, col;
    std::vector<float> val;
    auto put = [&](bool inside, int c, float v) {
        if (inside) {
            col.push_back(c);
            val.push_back(v);
        }
    };
    for (int j = 0, c = 0; j < n; ++j)
        for (int i = 0; i < n; ++i, ++c) {
            put(j > 0, c - n, -1);
            put(i > 0, c - 1, -1);
            put(true, c, 4);
            put(i < n - 1, c + 1, -1);
            put(j < n - 1, c + n, -1);
            row.push_back(int(col.size()));
        }
    return sparse(n * n, n * n, val.size(), val.data(), row.data(), col.data(), f32,
                  AF_STORAGE_CSR);
}

static Run butterworth(const array& x) {
    const float hb[] = {0.00482434f, 0.01929737f, 0.02894606f, 0.01929737f, 0.00482434f};
    const float ha[] = {1.f, -2.36951301f, 2.31398841f, -1.05466541f, 0.18737949f};
    array b(5, hb), a(5, ha);
    return [=] { iir(b, a, x).eval(); };
}

WORKLOAD(axpy) {
    array x = vec(big()), y = vec(big());
    return [=] { (2.5f * x + y).eval(); };
}

WORKLOAD(black_scholes) {
    auto input = [] { return stored(randu(medium()) + 0.5f); };
    array s = input(), x = input(), r = input(), v = input(), t = input();
    return [=] {
        array spread = v * sqrt(t), d1 = (log(s / x) + (r + 0.5f * v * v) * t) / spread;
        array n1 = 0.5f + 0.5f * erf(d1 * 0.70710678f);
        array n2 = 0.5f + 0.5f * erf((d1 - spread) * 0.70710678f);
        array strike = x * exp(-r * t);
        array call = s * n1 - strike * n2, put = strike * (1 - n2) - s * (1 - n1);
        eval(call, put);
    };
}

WORKLOAD(sum_all) {
    array x = matrix();
    return [=] { sink = sum<float>(x); };
}

WORKLOAD(sum_slow) {
    array x = matrix();
    return [=] { sum(x, 1).eval(); };
}

WORKLOAD(sum_view) {
    array x = matrix(), y = matrix();
    seq in(1, side() - 2);
    return [=] { sink = sum<float>(x(in, in) * y(in, in)); };
}

WORKLOAD(scan) {
    array x = vec(big());
    return [=] { accum(x).eval(); };
}

WORKLOAD(scan_slow) {
    array x = matrix();
    return [=] { accum(x, 1).eval(); };
}

WORKLOAD(where) {
    array x = vec(big());
    return [=] { where(x > 0.5f).eval(); };
}

WORKLOAD(select) {
    array x = vec(big()), y = vec(big()), z = vec(big());
    return [=] { select(x > 0.5f, y, z).eval(); };
}

WORKLOAD(lookup) {
    unsigned n = size(1 << 16, 1 << 20);
    array x = noise(dim4(256, n)), i = stored(randu(n / 2, u32) % n);
    return [=] { lookup(x, i, 1).eval(); };
}

WORKLOAD(assign) {
    array outer = matrix(), inner = noise(dim4(side() - 2, side() - 2));
    seq in(1, side() - 2);
    return [=]() mutable {
        outer(in, in) = inner;
        outer.eval();
    };
}

WORKLOAD(copy3d) {
    int n = size(256, 640);
    array x = noise(dim4(n, n, n));
    seq in(3, n - 4);
    return [=] { x(in, in, in).copy().eval(); };
}

WORKLOAD(transpose) {
    array x = matrix();
    return [=] { x.T().eval(); };
}

WORKLOAD(sort) {
    array x = vec(medium());
    return [=] { sort(x).eval(); };
}

WORKLOAD(convolve1) {
    array x = vec(medium()), k = vec(65);
    return [=] { convolve1(x, k).eval(); };
}

WORKLOAD(convolve2_5) {
    array x = noise(dim4(pixels() + 2, pixels() + 2)), k = noise(dim4(5, 5));
    seq in(1, pixels());
    return [=] { convolve2(x(in, in), k).eval(); };
}

WORKLOAD(convolve2_17) {
    array x = image(), k = noise(dim4(17, 17));
    return [=] { convolve2(x, k).eval(); };
}

WORKLOAD(convolve2_sep) {
    array x = image(), k = vec(15);
    return [=] { convolve(k, k, x).eval(); };
}

WORKLOAD(convolve3) {
    int n = size(128, 384);
    array x = noise(dim4(n, n, n)), k = noise(dim4(5, 5, 5));
    return [=] { convolve3(x, k).eval(); };
}

WORKLOAD(unwrap) {
    array x = image();
    return [=] { unwrap(x, 8, 8, 4, 4).eval(); };
}

WORKLOAD(wrap) {
    int n = pixels(), windows = (n - 8) / 4 + 1;
    array w = noise(dim4(64, windows * windows));
    return [=] { wrap(w, n, n, 8, 8, 4, 4).eval(); };
}

WORKLOAD(iir_batch) { return butterworth(noise(dim4(16384, size(256, 4096)))); }

WORKLOAD(iir_long) { return butterworth(vec(size(1 << 22, 1 << 24))); }

WORKLOAD(rgb2hsv) {
    array x = image(3);
    return [=] { rgb2hsv(x).eval(); };
}

WORKLOAD(regions) {
    array x = stored(smooth_noise(2.0) > 0.5f);
    return [=] { regions(x, AF_CONNECTIVITY_8).eval(); };
}

WORKLOAD(fast) {
    array x = smooth_noise(1.5);
    float lo = min<float>(x), hi = max<float>(x), threshold = 20;
    x = stored(((x - lo) * (255 / (hi - lo))).as(u8));
    auto corners = [x](float t) { return fast(x, t, 9, true, 0.05f).getNumFeatures(); };
    while (corners(threshold) > 0.0055 * x.elements()) ++threshold;
    return [=] { sink = corners(threshold); };
}

WORKLOAD(nearest_ssd) {
    array q = noise(dim4(128, size(1024, 8192))), t = noise(dim4(128, size(16384, 131072)));
    return [=] {
        array i, d;
        nearestNeighbour(i, d, q, t, 0, 1, AF_SSD);
        eval(i, d);
    };
}

WORKLOAD(nearest_hamming) {
    array q = noise(dim4(4, size(2048, 16384)), u64), t = noise(dim4(4, size(16384, 262144)), u64);
    return [=] {
        array i, d;
        hammingMatcher(i, d, q, t, 0, 1);
        eval(i, d);
    };
}

WORKLOAD(coo2dense) {
    array x = matrix(), s = sparse(stored(x * (x < 0.01f)), AF_STORAGE_COO);
    return [=] { dense(s).eval(); };
}

WORKLOAD(spmv) {
    int n = size(1024, 4096);
    array a = laplacian(n), x = vec(n * n);
    return [=] { matmul(a, x).eval(); };
}

WORKLOAD(medfilt) {
    array x = image();
    return [=] { medfilt(x, 5, 5).eval(); };
}

WORKLOAD(dilate) {
    array x = image(), box = constant(1, 7, 7);
    return [=] { dilate(x, box).eval(); };
}

WORKLOAD(histogram) {
    array x = vec(big());
    return [=] { histogram(x, 256, 0, 1).eval(); };
}

WORKLOAD(matmul) {
    int n = size(1024, 8192);
    array a = noise(dim4(n, n)), b = noise(dim4(n, n));
    return [=] { matmul(a, b).eval(); };
}

WORKLOAD(fft2) {
    array x = noise(dim4(pixels(), pixels()), c32);
    return [=] { fft2(x).eval(); };
}

WORKLOAD(P_pi) {
    return [] {
        array x = randu(big()), y = randu(big());
        sink = count<unsigned>(x * x + y * y < 1);
    };
}

WORKLOAD(P_heat) {
    array start = image();
    seq lo(0, pixels() - 3), in(1, pixels() - 2), hi(2, pixels() - 1);
    return [=] {
        array u = start;
        for (int step = 0; step < 20; ++step)
            u(in, in) = 0.25f * (u(lo, in) + u(hi, in) + u(in, lo) + u(in, hi));
        u.eval();
    };
}

WORKLOAD(P_life) {
    const float ring[] = {1, 1, 1, 1, 0, 1, 1, 1, 1};
    array k(3, 3, ring), start = stored((image() < 0.3f).as(u8));
    return [=] {
        array alive = start;
        for (int step = 0; step < 20; ++step) {
            array n = convolve2(alive, k);
            alive = (n == 3 || (n == 2 && alive)).as(u8);
        }
        alive.eval();
    };
}

WORKLOAD(P_edges) {
    array rgb = image(3), g = gaussian5();
    return [=] {
        array dx, dy;
        sobel(dx, dy, convolve(g, g, rgb2gray(rgb)));
        (hypot(dx, dy) > 0.3f).as(u8).eval();
    };
}

WORKLOAD(P_harris) {
    array x = image(), g = gaussian5();
    return [=] {
        array dx, dy;
        grad(dx, dy, x);
        array a = convolve(g, g, dx * dx), b = convolve(g, g, dy * dy), c = convolve(g, g, dx * dy);
        (a * b - c * c - 0.04f * (a + b) * (a + b)).eval();
    };
}

WORKLOAD(P_softmax) {
    array x = noise(dim4(1024, size(16384, 262144)));
    return [=] {
        array e = exp(x - max(x, 0));
        (e / sum(e, 0)).eval();
    };
}

WORKLOAD(P_kmeans) {
    const int n = size(1 << 18, 1 << 22), k = 32;
    array x = noise(dim4(16, n)), means = noise(dim4(16, k));
    return [=] {
        array d = moddims(x, 16, 1, n) - means, best, label;
        min(best, label, sum(d * d, 0), 1);
        array member = (tile(moddims(label, 1, n), k) == range(dim4(k, n), 0, u32)).as(f32);
        (matmulNT(x, member) / sum(member, 1).T()).eval();
    };
}

WORKLOAD(P_nbody) {
    int n = size(4096, 32768);
    array x = vec(n), y = vec(n), z = vec(n), mass = vec(n);
    return [=] {
        array dx = x - x.T(), dy = y - y.T(), dz = z - z.T();
        array inverse = rsqrt(dx * dx + dy * dy + dz * dz + 1e-3f);
        array w = mass * inverse * inverse * inverse;
        array ax = sum(dx * w), ay = sum(dy * w), az = sum(dz * w);
        eval(ax, ay, az);
    };
}

WORKLOAD(P_cg) {
    int n = size(512, 2048);
    array a = laplacian(n), b = vec(n * n);
    return [=] {
        array x = constant(0, b.dims()), r = b, p = b, rr = dot(r, r);
        for (int step = 0; step < 50; ++step) {
            array ap = matmul(a, p), alpha = rr / dot(p, ap), previous = rr;
            x += alpha * p;
            r -= alpha * ap;
            rr = dot(r, r);
            p = r + (rr / previous) * p;
        }
        x.eval();
    };
}

WORKLOAD(S_small) {
    array start = vec(1024), a = vec(1024), b = vec(1024);
    return [=] {
        array x = start;
        for (int step = 0; step < 1000; ++step) {
            x = x * a + b;
            x.eval();
        }
    };
}
