#include "harness/values.hpp"

#include <flashover.h>

using namespace af;
using namespace harness;

namespace {

Table convolved(const Table& signal, const Table& filter, int rank, convMode mode) {
    dim4 dims, taps(1);
    for (int axis = 0; axis < 4; ++axis) {
        if (axis < rank) taps[axis] = filter.dims[axis];
        dims[axis] = axis >= rank
                         ? std::max(signal.dims[axis], filter.dims[axis])
                         : signal.dims[axis] + (mode == AF_CONV_EXPAND ? taps[axis] - 1 : 0);
    }
    return {dims, signal.type, [&](const Place& at) {
                Complex total = 0;
                for_each_place(taps, [&](const Place& tap) {
                    Place sample = at, weight = at;
                    for (int axis = 0; axis < rank; ++axis) {
                        weight[axis] = tap[axis];
                        sample[axis] +=
                            (mode == AF_CONV_EXPAND ? 0 : taps.dims[axis] / 2) - tap[axis];
                        if (sample[axis] < 0 || sample[axis] >= signal.dims.dims[axis]) return;
                    }
                    total += signal[sample] * filter[weight];
                });
                return total;
            }};
}

array convolve_in(int rank, const array& signal, const array& filter, convMode mode) {
    return (rank == 1   ? convolve1
            : rank == 2 ? convolve2
                        : convolve3)(signal, filter, mode, AF_CONV_AUTO);
}

struct Case {
    int rank;
    dim4 signal, filter;
};

}  // namespace

TEST_P(Backends, ConvolutionInEveryBatchModeAndOnViews) {
    const std::vector<Case> cases{{1, {5000}, {65}},
                                  {1, {300}, {200}},
                                  {1, {3}, {8}},
                                  {1, {1}, {3}},
                                  {1, {70, 3}, {4}},
                                  {1, {70}, {5, 3}},
                                  {1, {70, 3}, {5, 3}},
                                  {1, {33, 2, 1, 3}, {3, 1, 4}},
                                  {2, {530, 37}, {5, 5}},
                                  {2, {70, 66}, {17, 17}},
                                  {2, {20, 45}, {2, 40}},
                                  {2, {4, 3}, {7, 6}},
                                  {2, {1, 50}, {3, 3}},
                                  {2, {30, 9, 3}, {3, 4}},
                                  {2, {30, 9}, {1, 3, 2}},
                                  {2, {3, 30, 2, 2}, {3, 2, 2}},
                                  {3, {35, 18, 19}, {5, 5, 5}},
                                  {3, {9, 4, 3, 2}, {2, 1, 4}},
                                  {3, {9, 4, 3}, {3, 3, 3, 2}}};
    const std::array views{Disguise::Offset, Disguise::Pitched, Disguise::Strided};
    for (const auto& [rank, signal_dims, filter_dims] : cases) {
        for (size_t view = 0; view < views.size(); ++view) {
            if (!sampled()) continue;
            const convMode mode = view == 1 ? AF_CONV_EXPAND : AF_CONV_DEFAULT;
            const Table signal = Table::random(random, signal_dims, f32, true),
                        filter = Table::random(random, filter_dims, f32, true);
            const array actual = convolve_in(rank, disguised(signal, views[view]),
                                             disguised(filter, views[(view + 1) % 3]), mode);
            EXPECT_TRUE(matches(actual, convolved(signal, filter, rank, mode)))
                << "[" << signal_dims << "] by [" << filter_dims << "] view " << view;
        }
    }
}

TEST_P(Backends, AConstantSignalStillHasABorder) {
    const array result = convolve1(constant(3, 100, u8), array{1.F, 2.F, 3.F});
    EXPECT_TRUE(matches(result, Table(dim4(100), u8, [](const Place& at) {
                            return at[0] == 0 ? 9 : at[0] == 99 ? 15 : 18;
                        })));
}

TEST_P(Backends, AFilterTooLargeForATile) {
    if (GetParam() == "simulated_gpu" && !is_full_run()) GTEST_SKIP() << "too long to interpret";
    const Table signal = Table::random(random, dim4(9, 8), f64, true),
                filter = Table::random(random, dim4(201, 190), f64, true);
    EXPECT_TRUE(matches(convolve2(signal.upload(), filter.upload()),
                        convolved(signal, filter, 2, AF_CONV_DEFAULT)));
}

TEST_P(Backends, ConvolutionKeepsTheSignalsType) {
    for (dtype type : all_types) {
        if (type == b8 || !sampled()) continue;
        const Table signal = Table::random(random, dim4(40, 6), type);
        const bool has_sign = type != u32 && type != u64;
        for (double scale : {1.0, 0.25}) {
            const Table filter(dim4(3, 3), f32, [&](const Place&) {
                return scale * static_cast<double>(between(random, has_sign ? -3 : 0, 3));
            });
            const array actual = convolve2(signal.upload(), filter.upload());
            EXPECT_TRUE(matches(actual, convolved(signal, filter, 2, AF_CONV_DEFAULT),
                                actual.isfloating() ? (type == f16 ? 1e-3 : 1e-5) : 0))
                << type;
        }
    }
    EXPECT_TRUE(holds(convolve(array{(1 << 30) + 1, 1}, array{1.F}), {(1 << 30) + 1, 1}));
    EXPECT_TRUE(holds(convolve(array{char{1}, char{1}, char{0}}, array{1.F, 1.F, 1.F}), {2, 2, 1}));
}

TEST_P(Backends, SeparableConvolutionIsTheDirectForm) {
    for (dtype type : {f32, u8, c64}) {
        for (Disguise view : {Disguise::Offset, Disguise::Pitched, Disguise::Strided}) {
            if (!sampled()) continue;
            const convMode mode = view == Disguise::Pitched ? AF_CONV_EXPAND : AF_CONV_DEFAULT;
            const Table signal = Table::random(random, dim4(75, 70, 2), type, true);
            auto quarters = [&](const Place&) {
                return 0.25 * static_cast<double>(between(random, 0, 5));
            };
            const Table column(dim4(15), f32, quarters),
                row(dim4(view == Disguise::Offset ? 21 : 4), f32, quarters);
            const Table outer(dim4(15, row.dims[0]), f32,
                              [&](const Place& at) { return column[{at[0]}] * row[{at[1]}]; });
            const array actual = convolve(disguised(column, view), disguised(row, view).T(),
                                          disguised(signal, view), mode);
            EXPECT_TRUE(matches(actual, convolved(signal, outer, 2, mode))) << type;
        }
    }
}
