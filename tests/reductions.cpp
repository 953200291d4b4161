#include "harness/values.hpp"

#include <flashover.h>

using namespace af;
using namespace harness;

namespace {

/// Folds along `axis` with a plain loop; `step` also gets the position.
Table folded(const Table& x, int axis, dtype type, Complex start,
             const std::function<Complex(Complex, Complex, dim_t)>& step) {
    dim4 dims = x.dims;
    dims[axis] = 1;
    return {dims, type, [&](Place at) {
                Complex total = start;
                for (at[axis] = 0; at[axis] < x.dims[axis]; ++at[axis])
                    total = step(total, x[at], at[axis]);
                return total;
            }};
}

Complex add(Complex total, Complex x, dim_t) { return total + x; }

}  // namespace

TEST_P(Backends, ReductionsAlongEveryAxis) {
    Types types = all_types;
    for (const dim4& dims : {dim4(70001), dim4(3, 20011), dim4(1031, 67), dim4(20, 300, 7),
                             dim4(33, 2, 5, 19), dim4(1, 70001)}) {
        for (int axis = 0; axis < dims.ndims(); ++axis) {
            std::ranges::rotate(types, types.begin() + 1);
            if (!sampled()) continue;
            const Table table = Table::random(random, dims, types[0], true);
            const array x = disguised(
                table, pick(random,
                            std::array{Disguise::Offset, Disguise::Pitched, Disguise::Transposed}));
            SCOPED_TRACE(testing::Message()
                         << "type " << types[0] << " [" << dims << "] axis " << axis);
            const array sums = sum(x, axis);
            const Table expected = folded(table, axis, sums.type(), 0, add);
            EXPECT_TRUE(matches(sums, expected));
            EXPECT_EQ(sum<cdouble>(x).real,
                      std::accumulate(table.values.begin(), table.values.end(), Complex()).real());
            EXPECT_TRUE(matches(count(x, axis),
                                folded(table, axis, u32, 0, [](Complex n, Complex v, dim_t) {
                                    return v == 0.0 ? n : n + 1.0;
                                })));
            if (x.iscomplex()) continue;

            // The real part holds the value, and the imaginary its place.
            const Table most = folded(table, axis, c64, -9, [](Complex best, Complex v, dim_t at) {
                return v.real() > best.real() ? Complex(v.real(), static_cast<double>(at)) : best;
            });
            const Table least = folded(table, axis, c64, 9, [](Complex best, Complex v, dim_t at) {
                return v.real() <= best.real() ? Complex(v.real(), static_cast<double>(at)) : best;
            });
            array values, places;
            max(values, places, x, axis);
            EXPECT_TRUE(matches(complex(values.as(f64), places), most));
            min(values, places, x, axis);
            EXPECT_TRUE(matches(complex(min(x, axis).as(f64), places), least));
        }
    }
}

TEST_P(Backends, ReductionsOfViews) {
    float value = 0;
    unsigned place = 0;
    max(&value, &place, stored(iota(dim4(5, 5)))(seq(1, 3), seq(1, 3)));
    EXPECT_EQ(value, 18);
    EXPECT_EQ(place, 8);
    EXPECT_EQ(mean<float>(iota(dim4(51, 51, 4)).row(0)), 5176.5);
    EXPECT_TRUE(holds(product(array(dim4(1, 4), {1, -2, 3, 4})), {-24}));
    EXPECT_TRUE(holds(anyTrue(iota(dim4(2, 2)) > 2) + 2 * allTrue(iota(dim4(2, 2)) < 3), {2, 1}));
    EXPECT_EQ(sum<long long>(array{1LL << 60, 1LL}), (1LL << 60) + 1);
    EXPECT_EQ(max<cfloat>(complex(array{1.F, -3.F, 2.F}, 1.0)).real, -3);
}

TEST_P(Backends, SplitReductionsOfBroadcasts) {
    const array row = stored(range(dim4(1, 8192), 1, s32));
    EXPECT_TRUE(holds(sum(constant(1, 100, 8192), 1), std::vector<double>(100, 8192)));
    EXPECT_TRUE(holds(max(range(dim4(100, 8192), 1), 1), std::vector<double>(100, 8191)));
    EXPECT_TRUE(holds(sum(tile(row, 100), 1), std::vector<double>(100, 33550336)));
    EXPECT_TRUE(
        holds(sum(tile(tile(row.T(), 9), 1, 3), 0), std::vector<double>(3, 9 * 33550336.0)));
    EXPECT_TRUE(holds(sum<array>(row), {33550336}));
}

TEST_P(Backends, ReductionsAndNaN) {
    const array x{NaN, -2.0, NaN, 0.0};
    double value = 0;
    unsigned place = 9;
    min(&value, &place, x);
    EXPECT_EQ(value, -2);
    EXPECT_EQ(place, 1);
    EXPECT_EQ(max<double>(x), 0);
    EXPECT_TRUE(std::isnan(sum<double>(x)));
    EXPECT_EQ(sum<double>(x, 5), 8);
    EXPECT_EQ(count<int>(x), 3);
    max(&value, &place, constant(NaN, 3));
    EXPECT_EQ(place, 0);
}

TEST_P(Backends, LongSumsStayAccurate) {
    if (GetParam() == "simulated_gpu") GTEST_SKIP() << "too long to interpret";
    EXPECT_EQ(sum<float>(constant(1, 100000000)), 1e8F);
    const array x = stored(randu(1 << 25));
    const double exact = sum<double>(x.as(f64));
    EXPECT_NEAR(sum<float>(x) / exact, 1, 1e-6);
    EXPECT_NEAR(sum<double>(sum(moddims(x, 64, 1 << 19), 1).as(f64)) / exact, 1, 1e-6);
}

TEST(Threads, DoNotChangeASum) {
    setBackend(AF_BACKEND_CPU);
    const array x = stored(randn(3001, 1001));
    auto with = [&](int threads) {
        setThreadCount(threads);
        return stored(sum(x, 1) + sum<float>(x));
    };
    const array alone = with(1);
    EXPECT_TRUE(same(with(5), alone));
    EXPECT_EQ(getThreadCount(), 5);
    setThreadCount(0);
}

TEST_P(Backends, MatrixProducts) {
    for (dtype type : {f32, c32, f64, c64, f16, s32}) {
        for (const auto& [rows, depth, columns] :
             {std::array{45, 19, 37}, {1, 300, 5}, {40, 7, 1}, {8, 2100, 12}}) {
            if (!sampled()) continue;
            const Table left = Table::random(random, dim4(rows, depth, 2), type, true),
                        right = Table::random(random, dim4(depth, columns, 1, 2), type, true);
            const Table expected(dim4(rows, columns, 2, 2), type, [&](const Place& at) {
                Complex total = 0;
                for (dim_t k = 0; k < left.dims[1]; ++k)
                    total += left[{at[0], k, at[2]}] * right[{k, at[1], 0, at[3]}];
                return total;
            });
            EXPECT_TRUE(matches(matmul(left.upload(), right.upload()), expected)) << type;
            const array adjoint = stored(left.upload().H());
            EXPECT_TRUE(matches(matmul(adjoint, disguised(right, Disguise::Pitched), AF_MAT_CTRANS),
                                expected))
                << type;
        }
    }
}
