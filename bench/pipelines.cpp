// Pipelines from other fields, at odd sizes. peers/pipelines.py has the same code for JAX.
#include "workload.hpp"

#include <array>

using namespace af;

static volatile double sink;

static dim4 grid() { return {size(1531, 6007), size(1277, 5003)}; }

/// The interior of `x`, moved by one cell at most.
static array near(const array& x, int down, int right) {
    return x(seq(1 + down, end - 1 + down), seq(1 + right, end - 1 + right));
}

static void set_interior(array& x, const array& value) {
    x(seq(1, end - 1), seq(1, end - 1)) = value;
}

// Twelve leapfrog steps of the wave equation, in a medium whose speed varies.
WORKLOAD(wave) {
    const array start = noise(grid()), stiffness = stored(0.2F * randu(grid()));
    return [=] {
        array u = start, previous = start;
        for (int step = 0; step < 12; ++step) {
            const array centre = near(u, 0, 0);
            const array curvature =
                near(u, -1, 0) + near(u, 1, 0) + near(u, 0, -1) + near(u, 0, 1) - 4 * centre;
            array next = u;
            set_interior(next,
                         2 * centre - near(previous, 0, 0) + near(stiffness, 0, 0) * curvature);
            previous = u;
            u = next;
        }
        eval(u, previous);
    };
}

// One D2Q9 lattice-Boltzmann step: collide, then stream.
WORKLOAD(boltzmann) {
    std::array<array, 9> start;
    for (array& population : start) population = stored(randu(grid()) + 1);
    return [=] {
        auto down = [](int i) { return i % 3 - 1; };
        auto right = [](int i) { return i / 3 - 1; };
        std::array<array, 9> f = start;
        const array density = f[0] + f[1] + f[2] + f[3] + f[4] + f[5] + f[6] + f[7] + f[8];
        const array u = (f[2] + f[5] + f[8] - f[0] - f[3] - f[6]) / density,
                    v = (f[6] + f[7] + f[8] - f[0] - f[1] - f[2]) / density;
        const array rest = 1 - 1.5F * (u * u + v * v);
        std::array<array*, 9> all{};
        for (int i = 0; i < 9; ++i) {
            const array along = 3 * down(i) * u + 3 * right(i) * v;
            const double weight = (down(i) == 0 ? 4 : 1) * (right(i) == 0 ? 4 : 1) / 36.0;
            const array relaxed =
                f[i] + 1.7F * (weight * density * (rest + along + 0.5F * along * along) - f[i]);
            set_interior(f[i], near(relaxed, -down(i), -right(i)));
            all[i] = &f[i];
        }
        eval(9, all.data());
    };
}

// Eight Horn-Schunck iterations of optical flow.
WORKLOAD(optical_flow) {
    const array first = noise(grid()), second = noise(grid());
    const array ring =
        stored(array(dim4(3, 3), {1.F, 2.F, 1.F, 2.F, 0.F, 2.F, 1.F, 2.F, 1.F}) / 12);
    return [=] {
        array dx, dy, u = constant(0, grid()), v = u;
        grad(dx, dy, first);
        const array dt = second - first, scale = 0.1F + dx * dx + dy * dy;
        for (int step = 0; step < 8; ++step) {
            const array mean_u = convolve2(u, ring), mean_v = convolve2(v, ring);
            const array error = (dx * mean_u + dy * mean_v + dt) / scale;
            u = mean_u - dx * error;
            v = mean_v - dy * error;
        }
        eval(u, v);
    };
}

// Layer normalisation, and then GELU.
WORKLOAD(layer_norm) {
    const array x = noise(dim4(777, size(9001, 150001))), gain = noise(777), bias = noise(777);
    return [=] {
        const array centred = x - mean(x, 0);
        const array y = centred * rsqrt(mean(centred * centred, 0) + 1e-5F) * gain + bias;
        (0.5F * y * (1 + erf(y * 0.70710678F))).eval();
    };
}

// Nadaraya-Watson regression with a Gaussian kernel, in three dimensions.
WORKLOAD(kernel_regression) {
    const int known = size(5003, 30011), wanted = size(3001, 20011);
    const array points = noise(dim4(3, known)), values = noise(dim4(1, known)),
                queries = noise(dim4(3, 1, wanted));
    return [=] {
        const array gap = points - queries, weight = exp(-50 * sum(gap * gap, 0));
        (sum(weight * values, 1) / sum(weight, 1)).eval();
    };
}

// The Monte Carlo price of an Asian option, observed at six dates.
WORKLOAD(asian_option) {
    return [] {
        const int paths = size(1000003, 30000001);
        array price = constant(100, paths), total = constant(0, paths);
        for (int date = 0; date < 6; ++date) {
            price *= exp(0.005F + 0.08F * randn(paths));
            total += price;
        }
        sink = mean<float>(max(total / 6 - 100, 0.0));
    };
}
