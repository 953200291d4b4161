// Sorting and selection, against std::stable_sort.
#include "api/c/boundary.hpp"
#include "costly.hpp"
#include "runtime/sorter.hpp"

#include <flashover.h>
#include <map>

using namespace af;
using namespace harness;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// The first `count` places of each line, in stable order with NaN last.
Table ranked_places(const Table& x, int axis, bool ascending, dim_t count) {
    dim4 dims = x.dims, lines = x.dims;
    dims[axis] = count;
    lines[axis] = 1;
    std::map<Place, std::vector<dim_t>> orders;
    for_each_place(lines, [&](const Place& line) {
        std::vector<double> values;
        std::vector<dim_t>& order = orders[line];
        for (Place at = line; at[axis] < x.dims[axis]; ++at[axis]) {
            values.push_back(ascending ? x[at].real() : -x[at].real());
            order.push_back(at[axis]);
        }
        std::ranges::stable_sort(order, [&](dim_t a, dim_t b) {
            return std::isnan(values[b]) ? !std::isnan(values[a]) : values[a] < values[b];
        });
    });
    return {dims, u32, [&](Place at) {
                const dim_t rank = std::exchange(at[axis], 0);
                return Complex(static_cast<double>(orders[at][rank]));
            }};
}

Table taken(const Table& x, const Table& places, int axis) {
    return {places.dims, x.type, [&](Place at) {
                at[axis] = static_cast<dim_t>(places[at].real());
                return x[at];
            }};
}

template <typename Word>
std::vector<Word> bits_of(const array& x) {
    std::vector<Word> words(x.elements());
    x.host(words.data());
    return words;
}

/// Sorts rows of `length` words that `draw` makes from their places.
template <typename Word>
void check_words(dim_t length, dim_t rows, const std::function<uint64_t(dim_t)>& draw) {
    std::vector<Word> words;
    for (dim_t place = 0; place < length * rows; ++place) words.push_back(draw(place));
    const array sorted = sort(array(length, rows, words.data()));
    for (Word* row = words.data(); row != words.data() + words.size(); row += length)
        std::sort(row, row + length);
    EXPECT_TRUE(bits_of<Word>(sorted) == words)
        << sizeof(Word) << " bytes, " << length << " by " << rows;
}

bool is_quick(const std::string& backend) {
    return backend == "cpu" || flashover::api::active_device().description.is_accelerator;
}

array places_of(const array& x, int axis) {
    array sorted, places;
    sort(sorted, places, x, axis, false);
    return places;
}

array carried(const array& keys, const array& values) {
    array sorted_keys, sorted_values;
    sort(sorted_keys, sorted_values, keys, values);
    return sorted_values;
}

array best_two(const array& x) {
    array values, places;
    topk(values, places, x, 2, 0);
    return values + places;
}

Shapes small_pair(Random& random) {
    return Shapes(2, dim4(between(random, 3, 40), between(random, 3, 9), between(random, 1, 2)));
}

}  // namespace

TEST_P(Backends, SortsEveryTypeAlongEveryAxis) {
    const std::array shapes{dim4(301), dim4(7, 67), dim4(33, 2, 5, 3), dim4(2, 16, 1, 40)};
    for (const dtype type : real_types) {
        const bool ascending = random() % 2 == 0;
        if (!sampled()) continue;
        const dim4 dims = pick(random, shapes);
        const int axis = static_cast<int>(between(random, 0, dims.ndims() - 1));
        SCOPED_TRACE(testing::Message() << "type " << type << " [" << dims << "] axis " << axis);
        const Table keys = Table::random(random, dims, type, random() % 2 == 0);
        const Table values = Table::random(random, dims, pick(random, all_types));
        const Table places = ranked_places(keys, axis, ascending, dims[axis]);
        const array x = keys.upload();
        array first, second;
        EXPECT_TRUE(matches(sort(x, axis, ascending), taken(keys, places, axis)));
        sort(first, second, x, axis, ascending);
        EXPECT_TRUE(matches(first, taken(keys, places, axis)));
        EXPECT_TRUE(matches(second, places));
        sort(first, second, x, values.upload(), axis, ascending);
        EXPECT_TRUE(matches(second, taken(values, places, axis)));
    }
}

TEST_P(Backends, SortPutsNanLastAndKeepsEveryBit) {
    SKIP_ON_SLOW_BACKENDS();
    const std::array few{3.0, not_a_number, 1.0, 2.0, -not_a_number, 0.0};
    EXPECT_TRUE(holds(sort(array(6, few.data())), {0, 1, 2, 3, not_a_number, not_a_number}));

    const std::array odd{not_a_number, -not_a_number, infinity, -infinity, 0.0,
                         -0.0,         1e-40,         -1e-7,    2.0};
    for (const dtype type : float_types) {
        for (const bool ascending : {true, false}) {
            const Table table(dim4(6001), type, [&](const Place&) { return pick(random, odd); });
            const Table places = ranked_places(table, 0, ascending, table.dims[0]);
            const array expected = taken(table, places, 0).upload();
            array sorted, found;
            sort(sorted, found, table.upload(), 0, ascending);
            EXPECT_TRUE(matches(found, places));
            EXPECT_TRUE(same(sorted, expected));
            EXPECT_TRUE(same(sort(table.upload(), 0, ascending) + 0, expected + 0));
        }
    }
}

TEST_P(Backends, SortTellsApartAll64Bits) {
    SKIP_ON_SLOW_BACKENDS();
    const std::array<long long, 6> values{INT64_MAX, INT64_MIN + 1, INT64_MAX - 1,
                                          -1,        INT64_MIN,     INT64_MAX};
    array sorted, places;
    sort(sorted, places, array(6, values.data()));
    EXPECT_TRUE(holds(places, {4, 1, 3, 2, 0, 5}));
    EXPECT_EQ(bits_of<long long>(sorted)[3], INT64_MAX - 1);
}

TEST_P(Backends, SortsAnyDistributionAtAnyLength) {
    const std::vector<std::function<uint64_t(dim_t)>> draws{
        [&](dim_t) { return random(); },
        [&](dim_t) { return random() >> random() % 64; },
        [&](dim_t) { return random() % 3 - 1; },
        [&](dim_t) { return random() % 999 == 0 ? random() : 1000 + random() % 500; },
        [](dim_t place) { return -place; },
        [](dim_t) { return 7; }};
    std::vector<std::pair<dim_t, dim_t>> sizes{{12301, 2}, {3, 1100}, {25, 1}, {64, 71}, {513, 9}};
    if (is_quick(GetParam()))
        sizes.insert(sizes.end(), {{512, 37}, {4096, 3}, {5000, 5}, {70001, 1}});
    for (const auto& [length, rows] : sizes) {
        for (const auto& draw : draws) {
            if (!sampled()) continue;
            check_words<unsigned>(length, rows, draw);
            check_words<unsigned long long>(length, rows, draw);
        }
    }
}

TEST_P(Backends, SortsLongRows) {
    if (!is_quick(GetParam())) GTEST_SKIP() << "this backend is too slow for millions of elements";
    for (const dim4& dims : {dim4(2100003, 2), dim4(40000, 70)}) {
        const array x = stored(randn(dims));
        array sorted, places;
        sort(sorted, places, x);
        const array flat_places = places + range(dims, 1, u32) * static_cast<unsigned>(dims[0]);
        const array rise = diff1(sorted);
        EXPECT_TRUE(allTrue<bool>(rise > 0 || (rise == 0 && diff1(places.as(s32)) > 0)));
        EXPECT_TRUE(allTrue<bool>(lookup(flat(x), flat(flat_places)) == flat(sorted)));
        EXPECT_TRUE(allTrue<bool>(sort(x) == sorted));
    }
}

TEST_P(Backends, SortsFloatsWithoutAPassForTheirKeys) {
    constexpr dim_t length = 70001;
    flashover::runtime::Sorter* sorter = flashover::api::active_device().sorter;
    if (sorter == nullptr || !sorter->suits({flashover::DType::F32, length, 1}))
        GTEST_SKIP() << "this device has no sorter that reads floats";
    // Random bits hold every kind of float but these.
    std::vector<float> values{0.F, -0.F, HUGE_VALF, -HUGE_VALF};
    while (std::ssize(values) < length)
        values.push_back(std::bit_cast<float>(static_cast<uint32_t>(random())));
    const array x(length, values.data());
    const Meter meter;
    const array sorted = stored(sort(x));
    EXPECT_EQ(meter.launches(), 0);

    std::ranges::sort(values, {}, [](float value) {
        return std::tuple(std::isnan(value), std::isnan(value) ? 0 : value, !std::signbit(value));
    });
    std::vector<uint32_t> found = bits_of<uint32_t>(sorted),
                          expected = bits_of<uint32_t>(array(length, values.data()));
    const auto nans = std::ranges::count_if(values, [](float value) { return std::isnan(value); });
    for (auto* bits : {&found, &expected}) std::sort(bits->end() - nans, bits->end());
    EXPECT_TRUE(found == expected);
}

TEST_P(Backends, TopkIsTheStartOfAStableSort) {
    struct Case {
        dim4 dims;
        int axis, k;
    };
    Types types = real_types;
    for (const auto& [dims, axis, k] :
         {Case{dim4(2111), 0, 5}, Case{dim4(3, 1000), 1, 2}, Case{dim4(32, 70), 0, 1},
          Case{dim4(4, 25, 6, 2), 0, 4}, Case{dim4(30011), 0, 300}, Case{dim4(257, 9), 0, 3},
          Case{dim4(1, 2, 640, 2), 2, 10}}) {
        const topkFunction order = k % 2 == 0 ? AF_TOPK_STABLE_MIN : AF_TOPK_MAX;
        std::ranges::rotate(types, types.begin() + 1);
        if (!sampled() || (k > 100 && !is_quick(GetParam()))) continue;
        SCOPED_TRACE(testing::Message() << "type " << types[0] << " [" << dims << "]");
        const Table table = Table::random(random, dims, types[0]);
        const Table places = ranked_places(table, axis, order != AF_TOPK_MAX, k);
        array values, found;
        topk(values, found, table.upload(), k, axis, order);
        EXPECT_TRUE(matches(found, places));
        EXPECT_TRUE(matches(values, taken(table, places, axis)));
    }
}

TEST_P(Backends, TopkTakesAnyCountAndFindsTheTail) {
    SKIP_ON_SLOW_BACKENDS();
    array values, places;
    topk(values, places, range(dim4(1, 1000), 1), 300);
    EXPECT_TRUE(
        matches(values, Table(dim4(1, 300), f32, [](const Place& at) { return 999.0 - at[1]; })));
    const array x = range(2111);
    topk(values, places, select(x > 2 && x < 2109, not_a_number, x), 6);
    EXPECT_TRUE(holds(places, {2110, 2109, 2, 1, 0, 3}));
    topk(values, places, constant(not_a_number, 9), 1);
    EXPECT_TRUE(holds(values, {not_a_number}) && holds(places, {0}));
}

TEST_P(Backends, MediansAreTheMiddleOfASort) {
    SKIP_ON_SLOW_BACKENDS();
    for (const dtype type : real_types) {
        if (!sampled()) continue;
        const Table table =
            Table::random(random, dim4(between(random, 2, 9), between(random, 2, 40)), type, true);
        const int axis = static_cast<int>(random() % 2);
        const dim_t length = table.dims[axis];
        const Table sorted = taken(table, ranked_places(table, axis, true, length), axis);
        dim4 dims = table.dims;
        dims[axis] = 1;
        const dtype result = type == f16 || type == f64   ? type
                             : type == s64 || type == u64 ? f64
                                                          : f32;
        EXPECT_TRUE(matches(median(table.upload(), axis), Table(dims, result, [&](Place low) {
                                Place high = low;
                                low[axis] = (length - 1) / 2;
                                high[axis] = length / 2;
                                return (sorted[low] + sorted[high]) / 2.0;
                            })));
    }
    const std::array large{INT32_MAX, 0, INT32_MAX - 1, INT32_MAX};
    EXPECT_EQ(median<double>(array(2, 2, large.data())), INT32_MAX - 0.5);
    const std::array floats{3e38F, 3e38F, 1.0F, std::nanf("")};
    EXPECT_TRUE(holds(median(array(2, 2, floats.data())), {3e38F, not_a_number}));
}

TEST_P(Backends, DifferencesShortenAnAxis) {
    SKIP_ON_SLOW_BACKENDS();
    const array x = range(dim4(2, 5), 1, s32);
    EXPECT_TRUE(holds(diff1(x * x, 1), {1, 1, 3, 3, 5, 5, 7, 7}));
    EXPECT_TRUE(holds(diff2(x * x * x, 1), {6, 6, 12, 12, 18, 18}));
    EXPECT_EQ(diff2(x, 0).dims(), dim4(0));
}

TEST_P(Backends, SortingTakesEmptyArraysAndRefusesBadOnes) {
    array first, second;
    sort(first, second, array());
    EXPECT_TRUE(sort(array()).isempty() && first.isempty() && second.isempty());
    sort(first, second, range(3), 1);
    EXPECT_TRUE(holds(second, {0, 0, 0}));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"c32"}, [] { sort(constant(1, 3, c32)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"axis 4"}, [] { sort(range(3), 4); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"axis -1"}, [] { diff1(range(3), -1); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"3", "4"}, [&] { sort(first, second, range(3), range(4)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"k is 4"}, [&] { topk(first, second, range(3), 4); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"k is 0"}, [&] { topk(first, second, range(3), 0); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"empty"}, [] { median(array()); }));
}

COSTLY_PROPERTY(Sort, sort(x[0], 1), .types = real_types, .shapes = small_pair)
COSTLY_PROPERTY(SortIndex, places_of(x[0], 0), .types = real_types, .shapes = small_pair)
COSTLY_PROPERTY(SortByKey, carried(x[0], x[1]), .types = real_types, .shapes = small_pair)
COSTLY_PROPERTY(Topk, best_two(x[0]), .types = real_types, .shapes = small_pair)
COSTLY_PROPERTY(Median, median(x[0], 0), .types = real_types, .shapes = small_pair)
COSTLY_PROPERTY(Differences, diff2(diff1(x[0], 1), 0), .shapes = small_pair)
