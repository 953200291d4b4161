// Sets, reductions by key and ragged maxima, against plain loops.
#include "costly.hpp"

#include <flashover.h>
#include <set>

using namespace af;
using namespace harness;

namespace {

using ByKey = void (*)(array&, array&, const array&, const array&, int);

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

array floats(const std::vector<float>& values) { return array(std::ssize(values), values.data()); }

std::set<double> set_of(const Table& x) {
    std::set<double> values;
    for (const Complex value : x.values) values.insert(value.real());
    return values;
}

array by_thirds(void (*reduce)(array&, array&, const array&, const array&, int), const array& x) {
    array keys, results;
    reduce(keys, results, range(dim4(x.dims(1)), 0, s32) / 3, x, 1);
    return results;
}

array ragged_places(const array& x) {
    dim4 dims = x.dims();
    dims[0] = 1;
    array values, places;
    max(values, places, x, range(dims, 1, u32), 0);
    return places;
}

Shapes two_small(Random& random) {
    return Shapes(2, dim4(between(random, 2, 20), between(random, 2, 9)));
}

}  // namespace

TEST_P(Backends, SetsMatchTheStandardLibrarys) {
    for (const dtype type : is_full_run() ? real_types : Types{f32, f64, b8, s16, u64}) {
        if (!sampled()) continue;
        auto draw = [&](const dim4& dims) {
            return Table(dims, type, [&](const Place&) {
                return 1.0 * between(random, 0, type == b8 ? 1 : 60);
            });
        };
        const Table x = draw(dim4(70)), y = draw(dim4(1, 45));
        const std::set<double> first = set_of(x), second = set_of(y);
        std::vector<double> either, both;
        std::ranges::set_union(first, second, std::back_inserter(either));
        std::ranges::set_intersection(first, second, std::back_inserter(both));
        const array distinct = setUnique(y.upload());
        EXPECT_TRUE(distinct.iscolumn() && distinct.type() == type);
        EXPECT_TRUE(holds(distinct, {second.begin(), second.end()}));
        EXPECT_TRUE(holds(setUnion(x.upload(), y.upload()), either));
        EXPECT_TRUE(holds(setIntersect(x.upload(), y.upload()), both));
        EXPECT_TRUE(holds(setIntersect(setUnique(sort(x.upload()), true), distinct, true), both));
    }
}

TEST_P(Backends, SetsWithNanZerosAndNothing) {
    SKIP_ON_SLOW_BACKENDS();
    const array x = floats({NAN, 2, -0.0F, -NAN, 0, 2});
    EXPECT_TRUE(holds(setUnique(x), {0, 2, not_a_number}));
    EXPECT_TRUE(holds(setUnion(array(), x), {0, 2, not_a_number}));
    EXPECT_TRUE(holds(setIntersect(x, x), {0, 2}));
    EXPECT_TRUE(setIntersect(x, floats({1})).isempty());
    EXPECT_TRUE(setIntersect(x, array()).isempty() && setUnique(array()).isempty());
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"f32", "s32"}, [&] { setUnion(x, x.as(s32)); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"c32"}, [&] { setUnique(x.as(c32)); }));
}

TEST_P(Backends, ReductionsByKeyReduceEachRun) {
    struct Reduction {
        ByKey by_key;
        array (*plain)(const array&, int);
        double start;
        double (*step)(double, double);
    };
    const std::vector<Reduction> reductions{
        {sumByKey, sum, 0, [](double a, double b) { return a + b; }},
        {productByKey, product, 1, [](double a, double b) { return a * b; }},
        {minByKey, af::min, 9, [](double a, double b) { return std::min(a, b); }},
        {maxByKey, af::max, -9, [](double a, double b) { return std::max(a, b); }},
        {allTrueByKey, allTrue, 1, [](double a, double b) { return b != 0 ? a : 0.0; }},
        {anyTrueByKey, anyTrue, 0, [](double a, double b) { return b != 0 ? 1.0 : a; }},
        {countByKey, af::count, 0, [](double a, double b) { return b != 0 ? a + 1 : a; }}};
    for (int round = 0; round < (is_full_run() ? 6 : 1); ++round) {
        for (const Reduction& reduction : reductions) {
            if (!sampled()) continue;
            const int axis = static_cast<int>(random() % 3);
            // The same key comes back in later runs.
            std::vector<int> keys;
            std::vector<dim_t> starts;
            std::vector<double> run_keys;
            for (int run = 0; run < 40; ++run) {
                starts.push_back(std::ssize(keys));
                run_keys.push_back(run % 3 - 1);
                keys.resize(keys.size() + between(random, 1, 8), run % 3 - 1);
            }
            starts.push_back(std::ssize(keys));
            dim4 dims(2, 3, 2, 2);
            dims[axis] = std::ssize(keys);
            const Table x = Table::random(
                random, dims, pick(random, std::array{f32, f64, s16, u8, s64, f16}), true);
            array found, results;
            reduction.by_key(found, results, array(dims[axis], keys.data()), x.upload(), axis);
            EXPECT_TRUE(holds(found, run_keys));
            dims[axis] = std::ssize(run_keys);
            EXPECT_TRUE(matches(
                results, Table(dims, reduction.plain(x.upload(), axis).type(), [&](Place at) {
                    const dim_t run = at[axis];
                    double total = reduction.start;
                    for (at[axis] = starts[run]; at[axis] < starts[run + 1]; ++at[axis])
                        total = reduction.step(total, x[at].real());
                    return total;
                })));
        }
    }
}

TEST_P(Backends, ReductionsByKeyWithNanAndBadKeys) {
    SKIP_ON_SLOW_BACKENDS();
    const array keys = floats({1, 1, 2, 2}).as(u32), x = floats({NAN, 3, 4, 5});
    array found, results;
    sumByKey(found, results, keys, x, 0, 10);
    EXPECT_TRUE(holds(results, {13, 9}));
    productByKey(found, results, keys, x, 0, 2);
    EXPECT_TRUE(holds(results, {6, 20}));
    minByKey(found, results, keys, x);
    EXPECT_TRUE(holds(results, {3, 4}));
    sumByKey(found, results, keys.row(0), x, 1);
    EXPECT_TRUE(same(results, x));
    sumByKey(found, results, array(0, s32), array());
    EXPECT_TRUE(found.isempty() && results.isempty());
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"keys", "f32"}, [&] { sumByKey(found, results, x, x); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"keys"}, [&] { sumByKey(found, results, keys, range(5)); }));
    EXPECT_TRUE(
        refuses(AF_ERR_ARG, {"vector"}, [&] { sumByKey(found, results, moddims(keys, 2, 2), x); }));
}

TEST_P(Backends, RaggedMaximaLookOnlyAtTheStartOfEachLine) {
    SKIP_ON_SLOW_BACKENDS();
    const array x = tile(floats({-3, NAN, 5, 5, 9}), 1, 5);
    const array lengths = floats({0, 2, 4, 5, 1000}).as(u32);
    array values, places;
    max(values, places, x, lengths.T(), 0);
    EXPECT_TRUE(holds(values, {-3, -3, 5, 9, 9}));
    EXPECT_TRUE(holds(places, {0, 0, 2, 4, 4}));
    max(values, places, x.T(), lengths.as(s32) - 1, 1);
    EXPECT_TRUE(holds(places, {0, 0, 2, 2, 4}));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"lengths"}, [&] { max(values, places, x, lengths, 0); }));
}

COSTLY_PROPERTY(SetUnion, setUnion(x[0], x[1]), .types = real_types, .shapes = two_small)
COSTLY_PROPERTY(SetIntersect, setIntersect(x[0], x[1]), .types = real_types, .sums = true,
                .shapes = two_small)
COSTLY_PROPERTY(SetUnique, setUnique(x[0]), .types = real_types, .shapes = two_small)
COSTLY_PROPERTY(SumByKey, by_thirds(sumByKey, x[0]), .sums = true, .shapes = two_small)
COSTLY_PROPERTY(MaxByKey, by_thirds(maxByKey, x[0]), .types = real_types, .sums = true,
                .shapes = two_small)
COSTLY_PROPERTY(CountByKey, by_thirds(countByKey, x[0]), .shapes = two_small)
COSTLY_PROPERTY(RaggedMax, ragged_places(x[0]), .types = real_types, .shapes = two_small)
