#include "harness/property.hpp"

#include <flashover.h>
#include <numbers>

using namespace af;
using namespace harness;

namespace {

/// The difference equation, in the type `Item`.
template <typename Item>
Table plain_filter(const Table& b, const Table& a, const Table& x) {
    dim4 dims = x.dims;
    for (int axis = 1; axis < 4; ++axis)
        dims[axis] = std::max({dims[axis], a.dims[axis], b.dims[axis]});
    std::vector<Item> y;
    return {dims, x.type, [&](const Place& at) {
                auto of = [&](const Table& table, dim_t first) {
                    return static_cast<Item>(table[{first, at[1], at[2], at[3]}]);
                };
                Item sum = 0;
                for (dim_t k = 0; k < std::min(b.dims[0], at[0] + 1); ++k)
                    sum += of(b, k) * of(x, at[0] - k);
                for (dim_t k = 1; k < std::min(a.dims[0], at[0] + 1); ++k)
                    sum -= of(a, k) * y[y.size() - k];
                return Complex(y.emplace_back(sum / of(a, 0)));
            }};
}

/// A fourth-order Butterworth low-pass, by the bilinear transform. The cutoff is a fraction of the
/// Nyquist frequency.
std::pair<Table, Table> butterworth(double cutoff, dtype type) {
    std::vector<Complex> a{1, 0, 0, 0, 0};
    Complex gain = 1;
    for (int k = 0; k < 4; ++k) {
        const Complex s = std::polar(std::tan(std::numbers::pi * cutoff / 2),
                                     std::numbers::pi * (2 * k + 5) / 8),
                      pole = (1.0 + s) / (1.0 - s);
        for (int i = 4; i > 0; --i) a[i] -= pole * a[i - 1];
        gain *= (1.0 - pole) / 2.0;
    }
    return {Table(dim4(5), type,
                  [&](const Place& at) {
                      return gain.real() * std::array{1, 4, 6, 4, 1}[at[0]];
                  }),
            Table(dim4(5), type, [&](const Place& at) { return a[at[0]].real(); })};
}

double worst_error(const Table& actual, const Table& exact) {
    double worst = 0;
    for (size_t i = 0; i < exact.values.size(); ++i)
        worst = std::max(worst, std::abs(actual.values[i] - exact.values[i]));
    return worst;
}

Shapes coefficients_and_signal(Random& random) {
    const dim_t lines = between(random, 1, 40);
    return {dim4(between(random, 1, 300), lines),
            dim4(between(random, 1, 4), random() % 2 == 0 ? lines : 1),
            dim4(between(random, 2, 4))};
}

/// Makes the first coefficient outweigh the rest, so that the filter is stable.
array stable(const array& a) { return a + 40 * (range(a.dims()) == 0); }

}  // namespace

TEST_P(Backends, RecursiveFiltersMatchTheDifferenceEquation) {
    const std::vector<std::array<dim4, 3>> cases{
        {dim4(3), dim4(3), dim4(18001)},    {dim4(1), dim4(2), dim4(1)},
        {dim4(5), dim4(3), dim4(77, 37)},   {dim4(2, 3), dim4(4, 3), dim4(9000, 3)},
        {dim4(2, 3), dim4(3, 3), dim4(50)}, {dim4(2), dim4(3, 1, 2), dim4(33, 3, 2, 2)},
        {dim4(30), dim4(3), dim4(200, 2)},  {dim4(4), dim4(25), dim4(90, 3)},
        {dim4(6), dim4(1), dim4(40, 2)},    {dim4(9), dim4(13), dim4(100, 9)}};
    for (const auto& [b_dims, a_dims, x_dims] : cases) {
        for (dtype type : {f32, c64}) {
            if (!sampled()) continue;
            const Table b = Table::random(random, b_dims, type),
                        x = Table::random(random, x_dims, type);
            const Table a(stable(Table::random(random, a_dims, type).upload()));
            EXPECT_TRUE(matches(iir(b.upload(), a.upload(), x.upload()),
                                plain_filter<Complex>(b, a, x), type == f32 ? 1e-5 : 1e-13))
                << x_dims << " type " << type;
        }
    }
}

TEST_P(Backends, ALongSignalIsFilteredAsAccuratelyAsSerially) {
    for (const auto& [cutoff, type] : {std::pair(0.02, f32), {0.05, f32}, {0.002, f64}}) {
        if (!sampled()) continue;
        const auto [b, a] = butterworth(cutoff, type);
        const Table x = Table::random(random, dim4(40000), type),
                    exact = plain_filter<std::complex<long double>>(b, a, x);
        const Table serial = type == f32 ? plain_filter<std::complex<float>>(b, a, x)
                                         : plain_filter<Complex>(b, a, x);
        EXPECT_LT(worst_error(Table(iir(b.upload(), a.upload(), x.upload())), exact),
                  4 * worst_error(serial, exact))
            << cutoff;
    }
}

TEST_P(Backends, AnUnstableFilterStaysAtRest) {
    array x = constant(0, 20000);
    x(19998) = 1;
    EXPECT_TRUE(holds(iir(array({1.0F}), array({1.0F, -3.0F}), x)(seq(19997, 19999)), {0, 1, 3}));
}

TEST_P(Backends, CausalFiltersCheckTheirArguments) {
    const array x{1.0F, 2.0F, 3.0F};
    EXPECT_TRUE(holds(fir(array({1.0F, 10.0F}), x), {1, 12, 23}));
    EXPECT_TRUE(iir(x, x, array()).isempty());
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"coefficients"}, [&] { iir(x, array(), x); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"f64", "f32"}, [&] { iir(x.as(f64), x, x); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"batches"}, [&] { iir(tile(x, 1, 2), x, tile(x, 1, 3)); }));
}

PROPERTY(Iir, iir(x[1], stable(x[2]), x[0]), .types = {f32, f64, c32, f16},
         .shapes = coefficients_and_signal)
PROPERTY(Fir, fir(x[1], x[0]), .shapes = coefficients_and_signal)
