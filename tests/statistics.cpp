// Means and moments, against plain loops in double precision.
#include "api/c/boundary.hpp"
#include "costly.hpp"

#include <flashover.h>

using namespace af;
using namespace harness;

namespace {

/// The weighted sums of `term` along `axis`, over the total weight less `correction`.
Table averaged(const Table& x, const Table& weights, int axis, dtype type, double correction,
               const std::function<Complex(const Place&)>& term) {
    dim4 dims = x.dims;
    dims[axis] = 1;
    return {dims, type, [&](Place at) {
                Complex total, weight;
                for (; at[axis] < x.dims[axis]; ++at[axis]) {
                    total += weights[at] * term(at);
                    weight += weights[at];
                }
                return total / (weight.real() - correction);
            }};
}

Table means_of(const Table& x, const Table& weights, int axis, dtype type = c64) {
    return averaged(x, weights, axis, type, 0, [&](const Place& at) { return x[at]; });
}

Table covariances_of(const Table& x, const Table& y, const Table& weights, int axis, dtype type,
                     double correction) {
    const Table first = means_of(x, weights, axis), second = means_of(y, weights, axis);
    return averaged(x, weights, axis, type, correction, [&](const Place& at) {
        return (x[at] - first[at]) * std::conj(y[at] - second[at]);
    });
}

Table ones() {
    return {dim4(1), f64, [](const Place&) { return 1.0; }};
}

dtype result_type(dtype type) {
    if (type == s64 || type == u64) return f64;
    return type == b8 || std::ranges::count(integer_types, type) > 0 ? f32 : type;
}

double tolerance_for(dtype type) {
    return type == f16 ? 2e-3 : type == f64 || type == c64 ? 1e-12 : 1e-5;
}

/// With these lengths and whole inputs, every mean and sum is exact.
Shapes exact_shapes(Random& random) {
    return Shapes(2,
                  dim4(dim_t{2} << random() % 4, dim_t{1} << random() % 3, between(random, 1, 20)));
}

}  // namespace

TEST_P(Backends, MomentsOfEveryTypeAlongEveryAxis) {
    for (const dtype type : is_full_run() ? all_types : Types{f32, c32, f64, u8, s64, f16, s32}) {
        if (!sampled()) continue;
        const dim4 dims = pick(random, std::array{dim4(300, 3), dim4(5, 70), dim4(9, 2, 4, 3)});
        const int axis = static_cast<int>(between(random, 0, dims.ndims() - 1));
        SCOPED_TRACE(testing::Message() << "type " << type << " [" << dims << "] axis " << axis);
        const Table x = Table::random(random, dims, type);
        const Table weights(dim4(dims[0], random() % 2 == 0 ? 1 : dims[1]), f32,
                            [&](const Place&) { return between(random, 4, 12) / 4.0; });
        const dtype result = result_type(type);
        const double tolerance = tolerance_for(result);
        EXPECT_TRUE(matches(var(x.upload(), AF_VARIANCE_SAMPLE, axis),
                            covariances_of(x, x, ones(), axis, result, 1), tolerance));
        array means, variances;
        meanvar(means, variances, x.upload(), weights.upload(), AF_VARIANCE_POPULATION, axis);
        eval(means, variances);
        EXPECT_TRUE(matches(means, means_of(x, weights, axis, result), tolerance));
        EXPECT_TRUE(matches(variances, covariances_of(x, x, weights, axis, result, 0), tolerance));
        if (type == c32 || type == c64) continue;
        const dim4 columns(dims[0], 1, dims[1]);
        const Table y = Table::random(random, columns, type, true),
                    z = Table::random(random, columns, type, true);
        EXPECT_TRUE(matches(cov(y.upload(), z.upload(), AF_VARIANCE_SAMPLE),
                            covariances_of(y, z, ones(), 0, result, 1), tolerance));
    }
}

TEST_P(Backends, EveryFormOfTheMomentsAgrees) {
    SKIP_ON_SLOW_BACKENDS();
    const std::array<float, 4> values{1, 2, 3, 6}, masses{1, 0, 2, 1};
    const array x(4, values.data()), weights(4, masses.data());
    EXPECT_EQ(var<float>(x), 3.5);
    EXPECT_EQ(var<float>(x, AF_VARIANCE_DEFAULT), 3.5);
    EXPECT_FLOAT_EQ(var<float>(x, true), 14.0F / 3);
    EXPECT_FLOAT_EQ(stdev<float>(x), std::sqrt(3.5F));
    EXPECT_FLOAT_EQ(stdev<float>(x, AF_VARIANCE_SAMPLE), std::sqrt(14.0F / 3));
    EXPECT_EQ(mean<float>(x, weights), 3.25);
    EXPECT_EQ(var<float>(x, weights), 3.1875);
    EXPECT_EQ(mean<half>(x).data_, 0x4200);
    EXPECT_NEAR(corrcoef<float>(x, weights), 1 / std::sqrt(28.0), 1e-6);
    EXPECT_TRUE(holds(var(x), {3.5}));
    EXPECT_TRUE(holds(stdev(x), {std::sqrt(3.5)}, 1e-6));
    EXPECT_TRUE(holds(mean(x, weights), {3.25}));
    EXPECT_TRUE(holds(var(x, weights), {3.1875}));
    EXPECT_TRUE(holds(cov(x, weights), {0.25}));
    EXPECT_TRUE(holds(cov(moddims(x, 2, 2), moddims(weights, 2, 2)), {0.5, 0}));
    array means, variances;
    meanvar(means, variances, x, array());
    EXPECT_TRUE(holds(variances, {3.5}));
    meanvar(means, variances, x, weights, AF_VARIANCE_SAMPLE);
    EXPECT_TRUE(holds(variances, {4.25}));
}

TEST_P(Backends, MomentsStayAccurateOnOffsetAndDriftingData) {
    SKIP_ON_SLOW_BACKENDS();
    const bool is_quick =
        GetParam() == "cpu" || flashover::api::active_device().description.is_accelerator;
    const dim_t length = !is_quick ? 70000 : is_full_run() ? 100000000 : 4000000;
    const array noise = randu(length), drift = range(length) / static_cast<float>(length);
    for (const array& lazy :
         {noise, noise + 1e4F, noise + 1e3F * drift, noise + 1e3F * (drift < 0.0625F)}) {
        const array x = stored(lazy);
        const double centre = mean<double>(x.as(f64));
        const double spread = mean<double>((x.as(f64) - centre) * (x.as(f64) - centre));
        EXPECT_NEAR(mean<double>(x) / centre, 1, 1e-5);
        EXPECT_NEAR(var<double>(x, AF_VARIANCE_POPULATION) / spread, 1, 1e-5);
        EXPECT_NEAR(var<double>(x, constant(2, 1)) / spread, 1, 1e-5);
        EXPECT_NEAR(corrcoef<double>(x, -2 * x), -1, 1e-5);
    }
    EXPECT_EQ(stdev<float>(stored(constant(0.1, length))), 0);
}

TEST_P(Backends, VariancesOfEvenlySpacedValuesAreRightToOneRounding) {
    if (!flashover::api::active_device().target.has_doubles) GTEST_SKIP() << "it has no f64";
    for (const int length : {2000, 4096, 3001}) {
        for (const int axis : {0, 1}) {
            if (!sampled()) continue;
            const array x = stored(range(axis == 0 ? dim4(length, 40) : dim4(40, length), axis));
            const double expected = length * (length + 1.0) / 12;
            const array ones = constant(1, x.dims());
            array means, weighted;
            meanvar(means, weighted, x, ones, AF_VARIANCE_SAMPLE, axis);
            for (const array& found : {var(x, AF_VARIANCE_SAMPLE, axis), weighted})
                EXPECT_NEAR(found.scalar<float>() / expected, 1, 0x1p-24) << length << " " << axis;
        }
    }
}

TEST_P(Backends, MomentsOfTooLittleAreNanAndBadShapesAreRefused) {
    EXPECT_TRUE(std::isnan(var<float>(constant(1, 1), AF_VARIANCE_SAMPLE)));
    EXPECT_TRUE(std::isnan(var<float>(array(), AF_VARIANCE_SAMPLE)));
    EXPECT_TRUE(var(array()).isempty() && cov(array(), array()).isempty());
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"weights", "4"}, [] { mean(range(3), range(4)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"c32"}, [] { var(range(3), constant(1, 3, c32)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"differ"}, [] { cov(range(3), range(4)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"axis 5"}, [] { stdev(array(), 5); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"c32"}, [] { stdev(constant(1, 3, c32)); }));
}

COSTLY_PROPERTY(Variance, var(x[0], AF_VARIANCE_SAMPLE, 0), .types = {f32, c32, f64, s16, f16},
                .sums = true, .shapes = exact_shapes)
COSTLY_PROPERTY(Deviation, stdev(x[0], AF_VARIANCE_SAMPLE, 0), .types = {f32, f64, s16}, .ulps = 3,
                .sums = true, .shapes = exact_shapes)
COSTLY_PROPERTY(WeightedMean, mean(x[0], x[1] * x[1] + 1, 1), .types = {f32, f64, s32},
                .sums = true, .shapes = exact_shapes)
COSTLY_PROPERTY(Covariance, cov(x[0], x[1]), .types = {f32, f64, s32}, .sums = true,
                .shapes = exact_shapes)
