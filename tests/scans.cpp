#include "harness/property.hpp"

#include <flashover.h>

using namespace af;
using namespace harness;

namespace {

/// Starts again where a key changes.
Table plain_scan(const Table& x, const Table& keys, int axis, binaryOp operation,
                 bool is_inclusive) {
    const double first = std::array{0.0, 1.0, Inf, -Inf}[operation];
    std::vector<Complex> totals;
    dim_t stride = 1;
    for (int inner = 0; inner < axis; ++inner) stride *= x.dims[inner];
    return {x.dims, x.type, [&](const Place& at) {
                Place previous = at;
                --previous[axis];
                const Complex before = at[axis] > 0 && keys[previous] == keys[at]
                                           ? totals[totals.size() - stride]
                                           : first;
                const Complex value = x[at];
                if (operation <= AF_BINARY_MUL)
                    totals.push_back(operation == AF_BINARY_ADD ? before + value : before * value);
                else
                    totals.push_back((value.real() < before.real()) == (operation == AF_BINARY_MIN)
                                         ? value
                                         : before);
                return is_inclusive ? totals.back() : before;
            }};
}

Table one_key() {
    return {dim4(1), s32, [](const Place&) { return 0; }};
}

/// Long enough along each axis to be cut into chunks, on one schedule or another.
const std::vector<std::pair<dim4, int>> shapes{
    {dim4(20001), 0},       {dim4(1), 0},       {dim4(5, 300), 0}, {dim4(3, 3001), 1},
    {dim4(1031, 3), 0},     {dim4(33, 530), 1}, {dim4(1, 777), 1}, {dim4(9, 4, 5, 3), 2},
    {dim4(4, 3, 2, 33), 3}, {dim4(6, 5), 2},    {dim4(2100, 7), 1}};

}  // namespace

TEST_P(Backends, ScansMatchAPlainLoop) {
    for (const auto& [dims, axis] : shapes) {
        for (binaryOp operation : {AF_BINARY_ADD, AF_BINARY_MUL, AF_BINARY_MIN, AF_BINARY_MAX}) {
            if (!sampled()) continue;
            const dtype type = operation == AF_BINARY_ADD
                                   ? pick(random, Types{f32, f64, c32, s32, s64})
                                   : pick(random, Types{f32, f64});
            Table x = Table::random(random, dims, type, true);
            for (Complex& value : x.values)
                if (operation == AF_BINARY_MUL) value = value.real() < 0 ? -1 : 1;
            dim_t key = 0;
            const dim_t segment = pick(random, std::array{3, 5000});
            const Table keys(dims, s32, [&](const Place&) {
                return static_cast<double>((key += random() % segment == 0 ? 1 : 0) % 3);
            });
            const bool is_inclusive = random() % 2 == 0;
            SCOPED_TRACE(testing::Message() << dims << " type " << type << " operation "
                                            << operation << " inclusive " << is_inclusive);
            EXPECT_TRUE(matches(scan(x.upload(), axis, operation, is_inclusive),
                                plain_scan(x, one_key(), axis, operation, is_inclusive)));
            EXPECT_TRUE(matches(scanByKey(keys.upload(), x.upload(), axis, operation, is_inclusive),
                                plain_scan(x, keys, axis, operation, is_inclusive)));
        }
    }
}

TEST_P(Backends, LongScansCarryAcrossChunks) {
    for (const auto& [dims, axis] :
         {std::pair(dim4(GetParam() == "simulated_gpu" ? 290001 : 1300001), 0),
          {dim4(40, 7001), 1},
          {dim4(140001, 2), 0}}) {
        if (!sampled()) continue;
        EXPECT_TRUE(
            same(scan(constant(1, dims, u8), axis, AF_BINARY_ADD, false), range(dims, axis, u32)))
            << dims;
    }
}

TEST_P(Backends, AScanStoresNoProducer) {
    const array x = stored(constant(1, 290001, u32));
    const Meter meter;
    const array totals = accum(x * x);
    EXPECT_LT(meter.extra_bytes(), 1.5 * x.bytes());
    EXPECT_TRUE(holds(totals(end), {290001}));
}

TEST_P(Backends, ScanErrorGrowsWithTheLogarithmOfTheLength) {
    if (GetParam() == "simulated_gpu") GTEST_SKIP() << "too long to interpret";
    const dim_t length = is_full_run() ? 100'000'000 : 3'000'000;
    for (const array& x : {stored(randu(length)), constant(0.1, length)}) {
        const array exact = accum(x.as(f64));
        EXPECT_LT(max<double>(abs(accum(x) - exact) / exact), 1e-5);
    }
}

TEST_P(Backends, ScansFollowArrayFiresConventions) {
    const array bytes = array({200, 100, 0}).as(u8);
    EXPECT_EQ(accum(bytes).type(), u32);
    EXPECT_TRUE(holds(accum(bytes), {200, 300, 300}));
    EXPECT_TRUE(holds(accum(bytes.T()), {200, 300, 300}));
    EXPECT_TRUE(holds(accum(bytes.as(b8) + bytes.as(b8)), {1, 2, 2}));
    EXPECT_TRUE(holds(scan(array({3.0, NaN, 1.0}), 0, AF_BINARY_MIN), {3, 3, 1}));
    EXPECT_TRUE(holds(scan(array({5, 6}), 1, AF_BINARY_ADD, false), {0, 0}));
    EXPECT_TRUE(accum(array()).isempty());
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"af_scan", "axis 4"}, [&] { scan(bytes, 4); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"keys", "2", "3"}, [&] { scanByKey(array({1, 2}), bytes); }));
}

TEST_P(Backends, WhereFindsEveryNonZeroElement) {
    for (dim_t length : {GetParam() == "simulated_gpu" ? 9003 : 140003, 1, 31, 32, 33, 1000}) {
        for (int percent : {50, 0, 1, 100}) {
            if (!sampled() || (length > 100000 && percent != 50 && GetParam() != "cpu")) continue;
            std::vector<double> expected;
            const Table x(dim4(length), f32, [&](const Place& at) {
                const bool is_set = between(random, 0, 99) < percent;
                if (is_set) expected.push_back(static_cast<double>(at[0]));
                return is_set ? (at[0] % 5 == 0 ? NaN : -2) : 0;
            });
            const array found = where(x.upload());
            EXPECT_EQ(found.type(), u32);
            EXPECT_EQ(found.dims(), dim4(static_cast<dim_t>(expected.size())));
            EXPECT_TRUE(holds(found, expected)) << length << ' ' << percent;
        }
    }
    EXPECT_TRUE(where(array()).isempty());
}

TEST_P(Backends, HistogramsMatchAPlainLoop) {
    for (const auto& [dims, count] : {std::pair(dim4(200, 101, 2), 8),
                                      {dim4(7, 3, 1, 2), 4},
                                      {dim4(3001), 1 << 17},
                                      {dim4(40000), 4096},
                                      {dim4(600), 1}}) {
        if (!sampled()) continue;
        const Table x = Table::random(random, dims, pick(random, real_types));
        Table expected(dim4(count, 1, dims[2], dims[3]), u32, [](const Place&) { return 0; });
        for_each_place(dims, [&, bins = count](const Place& at) {
            const double place =
                x.type == f64 ? x[at].real() + 1 : static_cast<float>(x[at].real() + 1);
            expected.values[static_cast<dim_t>(std::clamp(place * bins / 4, 0.0, bins - 1.0)) +
                            bins * (at[2] + at[3] * x.dims[2])] += 1;
        });
        EXPECT_TRUE(matches(histogram(x.upload(), count, -1, 3), expected)) << dims;
    }
    EXPECT_TRUE(holds(histogram(array({NaN, -Inf, 0.6, Inf}), 2, 0, 1), {2, 2}));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"0 bins"}, [] { histogram(constant(1, 3), 0, 0, 1); }));
}

PROPERTY(Accum, accum(x[0], 0), .sums = true)
PROPERTY(ScanSlow, scan(x[0], 1, AF_BINARY_MAX, false), .types = real_types)
PROPERTY(ScanByKey, scanByKey(tile(x[1], x[0].dims(0) / x[1].dims(0)) > 0, x[0], 0),
         .types = real_types, .operands = 2, .sums = true)
PROPERTY(Where, where(x[0]), .sums = true)
PROPERTY(Histogram, histogram(x[0], 7, -3, 3), .types = real_types)
