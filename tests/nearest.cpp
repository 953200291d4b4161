#include "costly.hpp"

#include <flashover.h>
#include <bit>
#include <numeric>

using namespace af;
using namespace harness;

namespace {

bool is_accelerated() { return flashover::api::active_device().description.is_accelerator; }

size_t bits_in(dtype type) { return 8 * constant(0, 1, type).bytes(); }

double measure(const Table& queries, dim_t query, const Table& train, dim_t point,
               af_match_type metric, uint64_t mask) {
    double total = 0;
    for (dim_t i = 0, depth = train.dims[0]; i < depth; ++i) {
        const double a = queries.values[query * depth + i].real(),
                     b = train.values[point * depth + i].real();
        if (metric == AF_SHD)
            total += std::popcount((static_cast<int64_t>(a) ^ static_cast<int64_t>(b)) & mask);
        else
            total += metric == AF_SAD ? std::abs(a - b) : (a - b) * (a - b);
    }
    return total;
}

void expect_nearest(const Table& queries, const Table& train, unsigned count, af_match_type metric,
                    dim_t axis = 0) {
    const uint64_t mask = UINT64_MAX >> (64 - bits_in(train.type));
    std::vector<double> places, distances;
    const dim_t every = queries.dims[1] > 100 ? 37 : 1;  // enough to see every batch
    for (dim_t query = 0; query < queries.dims[1]; query += every) {
        std::vector<std::pair<uint64_t, dim_t>> all;  // by their bits, a NaN follows infinity
        for (dim_t point = 0; point < train.dims[1]; ++point) {
            const double far = measure(queries, query, train, point, metric, mask);
            all.emplace_back(std::bit_cast<uint64_t>(std::isnan(far) ? NAN : far), point);
        }
        std::partial_sort(all.begin(), all.begin() + count, all.end());
        for (const auto& [far, point] : std::span(all).first(count)) {
            places.push_back(static_cast<double>(point));
            distances.push_back(std::bit_cast<double>(far));
        }
    }
    auto given = [&](const Table& table) {
        return axis == 0 ? table.upload() : stored(table.upload().T().copy());
    };
    array found, far;
    nearestNeighbour(found, far, given(queries), given(train), axis, count, metric);
    EXPECT_EQ(found.dims(), dim4(count, queries.dims[1]));
    EXPECT_EQ(found.type(), u32);
    EXPECT_TRUE(holds(found(span, seq(0, end, every)), places));
    EXPECT_TRUE(holds(far(span, seq(0, end, every)), distances));
}

Table whole_points(Random& random, dim_t depth, dim_t count, dtype type, dim_t low, dim_t high) {
    return {dim4(depth, count), type,
            [&](const Place&) { return static_cast<double>(between(random, low, high)); }};
}

Shapes queries_and_train(Random& random) {
    const dim_t depth = between(random, 1, 20);
    return {dim4(depth, between(random, 1, 12)), dim4(depth, between(random, 3, 60))};
}

array places_and_distances(const Arrays& x, af_match_type metric) {
    array places, distances;
    nearestNeighbour(places, distances, x[0], x[1], 0, 3, metric);
    return distances.as(f32) * 64 + places;
}

}  // namespace

TEST_P(Backends, NearestNeighboursMatchAPlainSearchWithTiesToTheLowest) {
    struct Case {
        dtype type;
        af_match_type metric;
        dim_t depth, queries, points;
        unsigned count;
    };
    const std::vector<Case> cases{{u64, AF_SHD, 4, 70, 301, 1},   {f32, AF_SSD, 17, 21, 410, 1},
                                  {s16, AF_SSD, 3, 20, 999, 4},   {u8, AF_SHD, 37, 9, 1000, 2},
                                  {f32, AF_SAD, 24, 33, 700, 3},  {f64, AF_SSD, 40, 40, 900, 5},
                                  {u8, AF_SSD, 20, 12, 800, 1},   {u32, AF_SAD, 1, 9, 1000, 2},
                                  {f32, AF_SSD, 2, 3, 500, 500},  {f16, AF_SSD, 16, 10, 900, 1},
                                  {u16, AF_SHD, 3, 40, 300, 300}, {s64, AF_SSD, 5, 1, 1, 1},
                                  {s8, AF_SHD, 1, 10, 1000, 7},   {s8, AF_SAD, 7, 10, 1000, 1},
                                  {u32, AF_SHD, 16, 2, 50, 2},    {u8, AF_SAD, 2, 700, 2000, 2},
                                  {f32, AF_SSD, 16, 900, 700, 2}, {u32, AF_SHD, 70, 9, 950, 1},
                                  {f32, AF_SSD, 150, 9, 950, 1},  {f32, AF_SSD, 128, 70, 700, 9},
                                  {u32, AF_SHD, 16, 130, 500, 1}};
    int turn = 0;
    for (const auto& [type, metric, depth, queries, points, count] : cases) {
        if (!sampled() || (turn == 2 && GetParam() == "simulated_gpu" && !is_full_run())) continue;
        SCOPED_TRACE(testing::Message() << "case of " << depth << " by " << points);
        const bool is_signed = type != u8 && type != u16 && type != u32 && type != u64;
        const dim_t high =
            metric == AF_SHD ? dim_t{1} << std::min<size_t>(bits_in(type) - 1, 50) : 5;
        auto make = [&, depth = depth, type = type](dim_t many) {
            return whole_points(random, depth, many, type, is_signed ? -high : 0, high - 1);
        };
        expect_nearest(make(queries), make(points), count, metric, turn++ % 2);
    }
}

TEST_P(Backends, NearestNeighboursAreExactFarFromTheOrigin) {
    // One cloud can be centred. Two that lie far apart cannot, and products then say nothing.
    for (const double apart : {0, 4000}) {
        if (!sampled()) continue;
        auto cloud = [&](dim_t count) {
            return Table(dim4(17, count), f32, [&](const Place& at) {
                return 100 + apart * (at[1] % 2) + between(random, 0, 255) / 256.0;
            });
        };
        expect_nearest(cloud(21), cloud(410), 1, AF_SSD);
    }
}

TEST_P(Backends, NearestNeighboursPreferAnythingToANaN) {
    SKIP_ON_SLOW_BACKENDS();
    for (const double unusual : {double{NAN}, double{INFINITY}, 1e30}) {
        if (!sampled()) continue;
        const Table queries = whole_points(random, 17, 21, f32, -4, 4);
        Table train = whole_points(random, 17, 410, f32, -4, 4);
        for (dim_t point = 0; point < 400; ++point)
            train.values[point * 17] = point < 200 ? NAN : unusual;
        expect_nearest(queries, train, 1, AF_SSD);
        if (!std::isinf(unusual)) continue;
        for (dim_t point = 400; point < 410; ++point) train.values[point * 17] = NAN;
        expect_nearest(queries, train, 1, AF_SSD);
    }
}

TEST_P(Backends, IntegerDistancesSaturateRatherThanWrap) {
    SKIP_ON_SLOW_BACKENDS();
    const std::array<int, 6> points{65536, 0, INT32_MIN, INT32_MIN, 40000, 3};
    array places, distances;
    nearestNeighbour(places, distances, constant(0, 2, s32), array(2, 3, points.data()), 0, 3);
    EXPECT_TRUE(holds(places, {2, 0, 1}));
    EXPECT_TRUE(holds(distances, {1600000009, INT32_MAX, INT32_MAX}));
}

TEST_P(Backends, NearestNeighboursStoreNoDistanceMatrix) {
    if (GetParam() != "cpu" && !is_accelerated()) GTEST_SKIP() << "too large for this backend";
    const dim_t scale = is_accelerated() ? 16 : 1;
    for (const auto& [type, metric, depth] : {std::tuple(f32, AF_SSD, 32), {u64, AF_SHD, 4}}) {
        const array queries = stored(randu(depth, 1024 * scale, type)),
                    train = stored(randu(depth, 16384 * scale, type));
        array places, distances;
        const Meter meter;
        nearestNeighbour(places, distances, queries, train, 0, 1, metric);
        eval(places, distances);
        EXPECT_LE(meter.extra_bytes(), 2 * (queries.bytes() + train.bytes() + 2 * places.bytes()));
    }
}

TEST_P(Backends, LargeSearchesAreExactWhateverPrecisionScreensThem) {
    if (!is_accelerated()) GTEST_SKIP() << "too large for this backend";
    // Sums of these are exact in f32. Two clouds far apart defeat products of f16, or of f32 too.
    for (const double apart : {0, 100, 4000}) {
        auto cloud = [&](dim_t count) {
            const dim4 size(35, count);
            return stored(floor(randu(size) * 64) / 64 + 100 + apart * (range(size, 1) % 2));
        };
        const array queries = cloud(3001), train = cloud(50001);
        array places, distances, exact_places, exact;
        nearestNeighbour(places, distances, queries, train, 0, 2);
        nearestNeighbour(exact_places, exact, (queries * 64).as(s32), (train * 64).as(s32), 0, 2);
        EXPECT_TRUE(same(places, exact_places)) << apart;
        EXPECT_TRUE(same(distances * 4096, exact.as(f32))) << apart;
    }
}

TEST_P(Backends, NearestNeighboursCheckTheirArguments) {
    array places, distances;
    const array points = constant(1, 4, 5);
    auto search = [&](const array& queries, dim_t axis, unsigned count, af_match_type metric) {
        return [&, queries, axis, count, metric] {
            nearestNeighbour(places, distances, queries, points, axis, count, metric);
        };
    };
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"3", "4"}, search(constant(1, 3, 5), 0, 1, AF_SSD)));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"6", "5"}, search(points, 0, 6, AF_SSD)));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"axis 2"}, search(points, 2, 1, AF_SSD)));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"matrix"}, search(constant(1, 4, 5, 2), 0, 1, AF_SSD)));
    EXPECT_TRUE(refuses(AF_ERR_DIFF_TYPE, {"u8", "f32"}, search(points.as(u8), 0, 1, AF_SSD)));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"f32"}, search(points, 0, 1, AF_SHD)));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"match type"}, search(points, 0, 1, AF_NCC)));
    hammingMatcher(places, distances, array(dim4(32, 0, 1), u8), constant(1, 32, 5, u8), 0, 2);
    EXPECT_EQ(places.dims(), dim4(2, 0, 1));
}

PROPERTY(NearestBySquares, places_and_distances(x, AF_SSD), .types = real_types, .operands = 2,
         .sums = true, .shapes = queries_and_train)
PROPERTY(NearestByBits, places_and_distances(x, AF_SHD), .types = integer_types, .operands = 2,
         .shapes = queries_and_train)
