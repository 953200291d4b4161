// Element-wise results against plain loops, and the accuracy of the maths functions.
#include "harness/values.hpp"

#include <flashover.h>
#include <cmath>

using namespace af;
using namespace harness;

namespace {

using Real = long double;

/// Ordinary values of every size, and the special ones.
Table samples(Random& random, dtype type) {
    const std::vector<double> special{0.0, -0.0,  1,    -1,    0.5,    2,     3,
                                      Inf, -Inf,  NaN,  1e-40, -1e-40, 3e38,  88.7,
                                      89,  -87.4, -103, -110,  710,    1e-310};
    return {dim4(is_full_run() ? 200003 : 4003), type, [&](const Place& at) {
                if (at[0] < std::ssize(special)) return special[at[0]];
                if (at[0] % 3 == 0) {
                    const uint64_t bits = random();
                    return type == f64 ? std::bit_cast<double>(bits)
                                       : std::bit_cast<float>(static_cast<uint32_t>(bits));
                }
                const double unit = static_cast<double>(random() >> 11) * 0x1p-52 - 1;
                return std::ldexp(unit, static_cast<int>(between(random, at[0] % 4 == 0 ? -30 : 0,
                                                                 at[0] % 2 == 0 ? 7 : 2)));
            }};
}

/// Within `ulps` of the exact values, and with the right sign at every zero.
testing::AssertionResult is_near(const array& actual, const Table& exact, double ulps) {
    const Table found(actual);
    for (size_t i = 0; i < found.values.size(); ++i) {
        const double ours = found.values[i].real(), wanted = exact.values[i].real();
        if (ours == 0 && wanted == 0 && std::signbit(ours) != std::signbit(wanted))
            return testing::AssertionFailure() << "element " << i << " is the wrong zero";
    }
    return same(actual, exact.upload(), ulps);
}

struct Function {
    const char* name;
    array (*ours)(const array&);
    Real (*exact)(Real);
    double ulps;  // on the CPU and under CUDA; OpenCL allows up to 16
};

#define FUNCTION(name, ulps)                                   \
    Function {                                                 \
        #name, name, [](Real x) { return std::name(x); }, ulps \
    }

const std::array functions{
    FUNCTION(abs, 0),   FUNCTION(floor, 0),
    FUNCTION(ceil, 0),  FUNCTION(trunc, 0),
    FUNCTION(round, 0), FUNCTION(sqrt, 1),
    FUNCTION(cbrt, 4),  FUNCTION(exp, 4),
    FUNCTION(expm1, 4), FUNCTION(log, 4),
    FUNCTION(log1p, 4), FUNCTION(log2, 4),
    FUNCTION(log10, 4), FUNCTION(sin, 4),
    FUNCTION(cos, 4),   FUNCTION(tan, 4),
    FUNCTION(asin, 4),  FUNCTION(acos, 4),
    FUNCTION(atan, 4),  FUNCTION(sinh, 4),
    FUNCTION(cosh, 4),  FUNCTION(tanh, 4),
    FUNCTION(asinh, 4), FUNCTION(acosh, 4),
    FUNCTION(atanh, 4), FUNCTION(erf, 4),
    FUNCTION(erfc, 5),  Function{"rsqrt", rsqrt, [](Real x) { return 1 / std::sqrt(x); }, 2},
};

template <typename Integer>
void check_integers(Random& random) {
    using Limits = std::numeric_limits<Integer>;
    using Wide = __int128;
    std::vector<Integer> left, right;
    const std::vector<Integer> edges{0,
                                     1,
                                     static_cast<Integer>(-1),
                                     2,
                                     7,
                                     8 * sizeof(Integer),
                                     Limits::min(),
                                     Limits::max(),
                                     static_cast<Integer>(random())};
    for (Integer a : edges) {
        left.insert(left.end(), edges.size(), a);
        right.insert(right.end(), edges.begin(), edges.end());
    }
    const array a(std::ssize(left), left.data()), b(std::ssize(right), right.data());
    auto expect = [&](const array& actual, Wide (*exact)(Wide, Wide)) {
        std::vector<Integer> results;
        for (size_t i = 0; i < left.size(); ++i)
            results.push_back(static_cast<Integer>(exact(left[i], right[i])));
        EXPECT_TRUE(same(actual, array(a.dims(), results.data())))
            << dtype_traits<Integer>::getName();
    };
    expect(a + b, [](Wide x, Wide y) { return x + y; });
    expect(a * b, [](Wide x, Wide y) {
        return Wide{static_cast<uint64_t>(x) * static_cast<uint64_t>(y)};
    });
    expect(a / b, [](Wide x, Wide y) { return y == 0 ? 0 : x / y; });
    expect(a % b, [](Wide x, Wide y) { return y == 0 ? 0 : x % y; });
    expect(min(a, b) ^ ~max(a, b), [](Wide x, Wide y) { return x ^ ~y; });
    expect((a >= b).as(a.type()) - -a, [](Wide x, Wide y) { return (x >= y ? 1 : 0) + x; });
    expect(a << b,
           [](Wide x, Wide y) { return y < 0 || y >= Wide{8} * sizeof(Integer) ? 0 : x << y; });
    expect(a >> b, [](Wide x, Wide y) { return x >> (y < 0 || y > 64 ? 64 : y); });
}

}  // namespace

TEST_P(Backends, MathsFunctionsKeepTheirBounds) {
    for (dtype type : {f32, f64}) {
        const Table x = samples(random, type);
        for (const Function& function : functions) {
            if (!sampled()) continue;
            const Table exact(x.dims, type, [&](const Place& at) {
                return static_cast<double>(function.exact(x[at].real()));
            });
            const double ulps = GetParam() == "opencl" && function.ulps > 1 ? 16 : function.ulps;
            EXPECT_TRUE(is_near(function.ours(x.upload()), exact, ulps))
                << function.name << " of type " << type;
        }
    }
}

TEST_P(Backends, FunctionsOfTwo) {
    for (const dtype type : {f32, f64}) {
        if (!sampled()) continue;
        // Every pair of the special values comes first.
        const Table pool = samples(random, type);
        const Table x(pool.dims, type,
                      [&](const Place& at) { return pool[{at[0] < 400 ? at[0] / 20 : at[0]}]; });
        const Table y(pool.dims, type, [&](const Place& at) {
            return pool[{at[0] < 400 ? at[0] % 20 : between(random, 0, pool.dims[0] - 1)}];
        });
        auto exactly = [&](Real (*function)(Real, Real)) {
            return Table(x.dims, type, [&](const Place& at) {
                return static_cast<double>(function(x[at].real(), y[at].real()));
            });
        };
        // A long double's quotient would be rounded twice.
        auto divide = [](Real p, Real q) -> Real {
            return static_cast<double>(p) / static_cast<double>(q);
        };
        const array a = x.upload(), b = y.upload();
        SCOPED_TRACE(type);
        EXPECT_TRUE(is_near(a / b, exactly(divide), 0));
        EXPECT_TRUE(is_near(a % b, exactly(std::fmod), 0));
        EXPECT_TRUE(is_near(rem(a, b), exactly(std::remainder), 1));
        EXPECT_TRUE(same(max(a, b), exactly(std::fmax).upload(), 1));
        EXPECT_TRUE(is_near(hypot(a, b), exactly(std::hypot), 4));
        EXPECT_TRUE(is_near(atan2(a, b), exactly(std::atan2), 6));
        EXPECT_TRUE(is_near(pow(a, b), exactly(std::pow), 16));
    }
}

TEST_P(Backends, OtherFunctions) {
    EXPECT_TRUE(holds(factorial(array{0, 1, 5}), {1, 1, 120}, 1e-6));
    EXPECT_TRUE(holds(lgamma(array{1.0, 4.0}), {0, std::log(6)}, 1e-14));
    EXPECT_TRUE(holds(sigmoid(array{0.F, 200.F, -200.F}), {0.5, 1, 0}));
    EXPECT_TRUE(holds(root(3, array{8.0, 27.0}), {2, 3}, 1e-14));
    EXPECT_TRUE(holds(pow2(array{0.F, 3.F, -1.F}), {1, 8, 0.5}, 1e-6));
    const array odd{-0.0, -2.0, 0.0, Inf, std::abs(NaN)};
    EXPECT_TRUE(
        holds(sign(odd) + 2 * isInf(odd) + 4 * isNaN(odd) + 8 * iszero(odd), {9, 1, 8, 2, 4}));
}

TEST_P(Backends, ComplexArithmetic) {
    const Table x = Table::random(random, dim4(67), c64), y = Table::random(random, dim4(67), c64);
    const array a = x.upload(), b = y.upload();
    auto expect = [&](const array& actual, Complex (*exact)(Complex, Complex)) {
        if (!sampled()) return testing::AssertionSuccess();
        return matches(
            actual,
            Table(x.dims, actual.type(), [&](const Place& at) { return exact(x[at], y[at]); }),
            1e-13);
    };
    EXPECT_TRUE(
        expect(a * b - conjg(a), [](Complex p, Complex q) { return p * q - std::conj(p); }));
    EXPECT_TRUE(expect(a * 1e200 / (b * 1e200), [](Complex p, Complex q) { return p / q; }));
    EXPECT_TRUE(expect(pow(a, b), [](Complex p, Complex q) { return std::pow(p, q); }));
    EXPECT_TRUE(
        expect(max(a, b), [](Complex p, Complex q) { return std::abs(p) > std::abs(q) ? p : q; }));
#define EXPECT_AS_STANDARD(function) \
    EXPECT_TRUE(expect(function(a), [](Complex p, Complex) { return Complex(std::function(p)); }))
    EXPECT_AS_STANDARD(abs);
    EXPECT_AS_STANDARD(arg);
    EXPECT_AS_STANDARD(sqrt);
    EXPECT_AS_STANDARD(exp);
    EXPECT_AS_STANDARD(log);
    EXPECT_AS_STANDARD(sin);
    EXPECT_AS_STANDARD(cos);
    EXPECT_AS_STANDARD(tan);
    EXPECT_AS_STANDARD(sinh);
    EXPECT_AS_STANDARD(cosh);
    EXPECT_AS_STANDARD(tanh);
    EXPECT_AS_STANDARD(asin);
    EXPECT_AS_STANDARD(acos);
    EXPECT_AS_STANDARD(atan);
    EXPECT_AS_STANDARD(asinh);
    EXPECT_AS_STANDARD(acosh);
    EXPECT_AS_STANDARD(atanh);
}

TEST_P(Backends, IntegersWrapAndNeverTrap) {
    for (auto check :
         {check_integers<int>, check_integers<signed char>, check_integers<unsigned char>,
          check_integers<short>, check_integers<unsigned short>, check_integers<unsigned>,
          check_integers<long long>, check_integers<unsigned long long>})
        if (sampled()) check(random);
    EXPECT_TRUE(holds(pow(array{-5, 3, 2, -1}, array{2, 19, -1, -3}), {25, 1162261467, 0, -1}));
    EXPECT_TRUE(holds(pow(array{4, 9}, 0.5), {2, 3}));
    EXPECT_TRUE(holds(pow(array{-3, 7}, 3) + pow(array{1, 2}, 4), {-26, 359}));
}

TEST_P(Backends, Casts) {
    const array wild{-1.9F, 300.7F, 1e20F, -1e20F, static_cast<float>(NaN)};
    EXPECT_TRUE(holds(wild.as(s32), {-1, 300, INT32_MAX, INT32_MIN, 0}));
    EXPECT_TRUE(holds(wild.as(u32), {0, 300, UINT32_MAX, 0, 0}));
    EXPECT_TRUE(holds(wild.as(u8), {255, 44, 255, 0, 0}));
    EXPECT_TRUE(holds(wild.as(b8), {1, 1, 1, 1, 1}));
    EXPECT_TRUE(holds(array{2049.F, 1e6F}.as(f16).as(f32), {2048, Inf}));
    EXPECT_TRUE(holds(array{char{5}, char{0}}.copy().as(s32), {5, 0}));
    EXPECT_TRUE(holds(constant(5, 2, b8), {5, 5}));
    for (dtype from : all_types) {
        const Table x(dim4(35), from,
                      [](const Place& at) { return 1.7 * static_cast<double>(at[0]); });
        for (dtype to : all_types) {
            const bool loses_a_part = x.upload().iscomplex() && array(0, to).isrealfloating();
            if (loses_a_part || !sampled()) continue;
            EXPECT_TRUE(matches(x.upload().as(to),
                                Table(x.dims, to,
                                      [&](const Place& at) {
                                          return to == b8 && from != b8 && x[at] != 0.0 ? 1 : x[at];
                                      })))
                << from << " to " << to;
        }
    }
}

TEST(Promotion, FollowsArrayFire) {
    const Types ascending{b8, s8, u8, s16, u16, s32, u32, s64, u64, f16, f32, f64};
    auto of = [](dtype type) { return constant(1, 1, type); };
    for (size_t high = 0; high < ascending.size(); ++high)
        for (size_t low = 0; low <= high; ++low)
            EXPECT_EQ((of(ascending[low]) + of(ascending[high])).type(), ascending[high]);
    EXPECT_EQ((of(f64) * of(c32)).type(), c64);
    EXPECT_EQ((of(u8) + 1).type(), s32);
    EXPECT_EQ((of(s32) + 1.5).type(), f32);
    EXPECT_EQ((of(f16) * 2.0).type(), f16);
    EXPECT_EQ(max(of(u8), 3.0).type(), u8);
    EXPECT_EQ(select(of(b8), of(s16), 3.0).type(), s16);
    EXPECT_EQ(abs(of(s32)).type(), f32);
    EXPECT_EQ(sum(of(s8)).type(), s32);
    EXPECT_EQ(sum(of(b8)).type(), u32);
    EXPECT_EQ(sum(of(f16)).type(), f32);
    EXPECT_EQ(mean(of(u64)).type(), f64);
    // A constant that does not fit the narrower type must not wrap into it.
    EXPECT_TRUE(holds((of(u8) == 257) + 2 * (of(u8) > -1) + 4 * (of(u8) == 1), {6}));
}

TEST_P(Backends, ComplexFunctionsHaveLimitsAtInfinity) {
    const array z = af::complex(array({Inf, -Inf}), 0);
    EXPECT_TRUE(same(real(exp(z)), array({Inf, 0.0})));
    EXPECT_TRUE(same(imag(sqrt(z)), array({0.0, Inf})));
}
