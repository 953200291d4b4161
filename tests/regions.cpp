#include "harness/property.hpp"

#include <flashover.h>

using namespace af;
using namespace harness;

namespace {

Table flood_fill(const Table& mask, connectivity kind) {
    const dim_t rows = mask.dims[0], columns = mask.dims[1];
    Table labels(mask.dims, f32, [](const Place&) { return 0; });
    double count = 0;
    for_each_place(mask.dims, [&](const Place& seed) {
        if (seed[0] + seed[1] == 0) count = 0;
        if (mask[seed] == 0.0 || labels[seed] != 0.0) return;
        ++count;
        for (std::vector<Place> stack{seed}; !stack.empty();) {
            const Place at = stack.back();
            stack.pop_back();
            if (at[0] < 0 || at[0] >= rows || at[1] < 0 || at[1] >= columns || mask[at] == 0.0 ||
                labels[at] != 0.0)
                continue;
            labels.values[at[0] + rows * (at[1] + columns * (at[2] + mask.dims[2] * at[3]))] =
                count;
            for (int down = -1; down <= 1; ++down)
                for (int right = -1; right <= 1; ++right)
                    if (kind == AF_CONNECTIVITY_8 || down * right == 0)
                        stack.push_back({at[0] + down, at[1] + right, at[2], at[3]});
        }
    });
    return labels;
}

}  // namespace

TEST_P(Backends, RegionsMatchAFloodFill) {
    for (const dim4& dims : {dim4(97, 60), dim4(1), dim4(200), dim4(1, 50), dim4(64, 9, 2, 2),
                             dim4(5, 70), dim4(33, 33)}) {
        for (int percent : {45, 62, 100}) {
            if (!sampled()) continue;
            const Table mask(
                dims, b8, [&](const Place&) { return between(random, 0, 99) < percent ? 1 : 0; });
            for (connectivity kind : {AF_CONNECTIVITY_4, AF_CONNECTIVITY_8})
                EXPECT_TRUE(matches(regions(mask.upload(), kind), flood_fill(mask, kind)))
                    << dims << ' ' << percent << ' ' << kind;
        }
    }
}

TEST_P(Backends, RegionsFollowSpiralsAndCheckerboards) {
    const dim_t side = is_full_run() && GetParam() != "simulated_gpu" ? 1001 : 97;
    // Rings, each cut near one corner and joined there to the next.
    const Table spiral(dim4(side, side), b8, [&](const Place& at) {
        const dim_t ring = std::min({at[0], at[1], side - 1 - at[0], side - 1 - at[1]});
        return (ring % 2 == 0) != (at[0] == at[1] + 1 && at[1] == ring) ? 1 : 0;
    });
    const Table board(dim4(side, side), b8,
                      [](const Place& at) { return static_cast<double>((at[0] + at[1]) % 2); });
    for (const Table& mask : {spiral, board})
        for (connectivity kind : {AF_CONNECTIVITY_4, AF_CONNECTIVITY_8})
            EXPECT_TRUE(matches(regions(mask.upload(), kind), flood_fill(mask, kind)));
    EXPECT_EQ(max<float>(regions(spiral.upload())), 1);
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"too many", "u8"},
                        [&] { regions(board.upload(), AF_CONNECTIVITY_4, u8); }));
}

TEST_P(Backends, RegionsCheckTheirArguments) {
    EXPECT_TRUE(regions(array(0, b8)).isempty());
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"b8", "f32"}, [] { regions(constant(1, 3, 3)); }));
}

PROPERTY(Regions, regions(x[0] > 0, AF_CONNECTIVITY_8, s32), .types = real_types)
