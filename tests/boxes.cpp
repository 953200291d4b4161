// Copies of boxes between arrays and pitched host memory.
#include "harness/values.hpp"

#include <flashover/devices.h>
#include <numeric>

using namespace af;
using namespace harness;

namespace {

struct Grid {
    Place corner{};
    dim_t column_pitch = 0, slice_pitch = 0;

    dim_t index(dim_t i, dim_t j, dim_t k) const {
        return corner[0] + i + (corner[1] + j) * column_pitch + (corner[2] + k) * slice_pitch;
    }
};

template <typename Host>
void copy_by_loop(std::vector<Host>& to, const Grid& into, const std::vector<Host>& from,
                  const Grid& out_of, const dim4& box) {
    for (dim_t k = 0; k < box[2]; ++k)
        for (dim_t j = 0; j < box[1]; ++j)
            std::copy_n(&from[out_of.index(0, j, k)], box[0], &to[into.index(0, j, k)]);
}

template <typename Host>
std::vector<Host> counting(dim_t count, int first) {
    std::vector<Host> values(count);
    for (int next = first; Host & value : values) value = static_cast<Host>(next++ % 30011);
    return values;
}

template <typename Host>
std::vector<Host> contents(const array& x) {
    std::vector<Host> values(x.elements());
    x.host(values.data());
    return values;
}

/// Copies a box into an array and out again, each time between margins that must stay as they are.
template <typename Host>
testing::AssertionResult round_trips(Random& random, const dim4& box, bool device_has_gaps,
                                     bool host_has_gaps) {
    Grid device, host;
    dim4 dims = box, host_dims = box;
    for (int axis = 0; axis < 3; ++axis) {
        const dim_t margin = axis == 0 ? 3 : box[axis] > 1 ? 1 : 0;
        if (device_has_gaps) device.corner[axis] = between(random, 0, margin), dims[axis] += margin;
        if (host_has_gaps)
            host.corner[axis] = between(random, 0, margin), host_dims[axis] += margin;
    }
    device = {device.corner, dims[0], dims[0] * dims[1]};
    host = {host.corner, host_dims[0],
            host_dims[0] * host_dims[1] + (host_has_gaps ? between(random, 0, 1) : 0)};
    const dim_t length = host.index(box[0] - 1, box[1] - 1, box[2] - 1) + 1;
    auto corner = [](auto&& whole, const Grid& grid) {
        return at(whole, grid.corner[0], grid.corner[1], grid.corner[2]);
    };

    const std::vector<Host> source = counting<Host>(length, 1);
    std::vector<Host> expected = counting<Host>(dims.elements(), 77);
    array x(dims, expected.data());
    copyBox(corner(x, device),
            corner(pitched(std::span(source), host.column_pitch, host.slice_pitch), host), box[0],
            box[1], box[2]);
    copy_by_loop(expected, device, source, host, box);
    if (contents<Host>(x) != expected) return testing::AssertionFailure() << "uploading " << box;

    std::vector<Host> back = counting<Host>(length, 5), expected_back = back;
    copyBox(corner(pitched(std::span(back), host.column_pitch, host.slice_pitch), host),
            corner(x, device), box[0], box[1], box[2]);
    copy_by_loop(expected_back, host, expected, device, box);
    if (back != expected_back) return testing::AssertionFailure() << "downloading " << box;
    return testing::AssertionSuccess();
}

}  // namespace

TEST_P(Backends, ABlockOfAHostMatrixLandsInPlace) {
    const std::vector<float> host = counting<float>(16 * 16, 0);
    array matrix = constant(-1, 8, 8);
    const array copied = matrix, sum = matrix + 1;
    copyBox(at(matrix, 1, 1), at(pitched(std::span(host), 16), 4, 2), 6, 6);
    EXPECT_TRUE(matches(matrix, Table(dim4(8, 8), f32, [](const Place& p) {
                            const bool is_inside = p[0] >= 1 && p[0] <= 6 && p[1] >= 1 && p[1] <= 6;
                            return is_inside ? static_cast<double>(p[0] + 3 + 16 * (p[1] + 1)) : -1;
                        })));
    EXPECT_TRUE(holds(copied, std::vector<double>(64, -1)));
    EXPECT_TRUE(holds(sum, std::vector<double>(64, 0)));
}

TEST_P(Backends, BoxesOfAnyShapeGoBothWays) {
    for (int trial = 0; trial < 120; ++trial) {
        const dim4 box(between(random, 1, 9), between(random, 1, 4), between(random, 1, 3));
        const auto check = trial % 3 == 0   ? round_trips<unsigned char>
                           : trial % 3 == 1 ? round_trips<int>
                                            : round_trips<long long>;
        EXPECT_TRUE(check(random, box, trial % 4 != 0, trial % 5 != 0));
    }
}

TEST_P(Backends, ManyShortRowsArePackedFirst) {
    for (const dim4& box : {dim4(4, 1500), dim4(3, 5, 300)}) {
        EXPECT_TRUE(round_trips<int>(random, box, true, true));
        EXPECT_TRUE(round_trips<int>(random, box, true, false));
    }
    if (GetParam() != "simulated_gpu") {
        EXPECT_TRUE(round_trips<int>(random, dim4(3, 40000), true, true));
    }
    // More than the buffers that they are staged in hold.
    for (const dim4& box : {dim4(60, 3000, 2), dim4(60, 7, 1100)})
        EXPECT_TRUE(round_trips<long long>(random, box, false, true));
}

TEST_P(Backends, LargeBoxesAreSharedAmongThreads) {
    for (const dim4& box : {dim4(600000), dim4(200000, 3), dim4(1000, 200, 3)})
        EXPECT_TRUE(round_trips<long long>(random, box, true, true));
}

TEST_P(Backends, BoxesOfViewsAndLazyArraysAreRight) {
    const Table table = Table::random(random, dim4(4, 3, 2), s32);
    const std::vector<int> all = contents<int>(table.upload()), patch{100, 101, 102, 103};
    const Grid inside{{1, 1, 1}, 4, 12}, dense{{}, 2, 4};
    for (int disguise = 0; disguise < static_cast<int>(Disguise::Count); ++disguise) {
        if (!sampled()) continue;
        array x = disguised(table, static_cast<Disguise>(disguise));
        std::vector<int> part(4), expected(4);
        copyBox(pitched(std::span(part), 2), at(x, 1, 1, 1), 2, 2);
        copy_by_loop(expected, dense, all, inside, dim4(2, 2));
        EXPECT_EQ(part, expected) << disguise;

        copyBox(at(x, 1, 1, 1), pitched(std::span(patch), 2), 2, 2);
        copy_by_loop(expected = all, inside, patch, dense, dim4(2, 2));
        EXPECT_EQ(contents<int>(x), expected) << disguise;
    }
}

TEST_P(Backends, OverlappingBoxesReadTheSourceFirst) {
    array x = stored(iota(dim4(3, 3)));
    copyBox(at(x, 1, 1), at(x), 2, 2);
    EXPECT_TRUE(holds(x, {0, 1, 2, 3, 0, 1, 6, 3, 4}));
    copyBox(at(x), at(x, 0, 1), 3, 2);
    EXPECT_TRUE(holds(x, {3, 0, 1, 6, 3, 4, 6, 3, 4}));
}

TEST_P(Backends, WritingABoxCostsOnlyTheBox) {
    const std::vector<float> values = counting<float>(64 * 64, 0);
    array x(64, 64, values.data());
    const Meter meter;
    copyBox(at(x, 3, 5), pitched(std::span(values), 64), 8, 8);
    std::vector<float> back(64);
    x(seq(3, 10), seq(5, 12)).host(back.data());
    EXPECT_EQ(back[63], 7 * 64 + 7);
    EXPECT_EQ(meter.launches(), 0);
    EXPECT_EQ(meter.extra_bytes(), 0);
}

TEST(Boxes, ThoseThatDoNotFitAreRefusedBeforeAnythingIsWritten) {
    std::vector<float> values(12, 7);
    const auto host = pitched(std::span(values), 4);
    array x = constant(1, 3, 4), deep(2, 2, 2, 2);
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"overruns", "12"}, [&] { copyBox(host, at(x), 3, 4); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"pitches 4"}, [&] { copyBox(at(x), at(host, 2), 3); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"pitches"}, [&] { copyBox(at(x), at(host, 0, 0, 1), 1); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"[3 4 1 1]"}, [&] { copyBox(at(x, 1), host, 3); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"-1"}, [&] { copyBox(host, at(x, -1), 1); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"negative"}, [&] { copyBox(at(x), host, -1); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"three axes"}, [&] { copyBox(at(deep), host, 1); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"overruns"},
                        [&] { copyBox(at(x), pitched(std::span(values), INT64_MAX), 1, 3); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"pitches 0"},
                        [&] { copyBox(at(x), pitched(std::span(values), 0), 1); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"neither"}, [&] { copyBox(host, host, 1); }));
    EXPECT_TRUE(
        refuses(AF_ERR_DIFF_TYPE, {"s32", "f32"}, [&] { copyBox(host, at(x.as(s32)), 1); }));
    copyBox(at(x, 3), host, 0, 2);
    copyBox(host, at(x), 2, 0);
    EXPECT_EQ(values, std::vector<float>(12, 7));
    EXPECT_TRUE(holds(x, std::vector<double>(12, 1)));
}
