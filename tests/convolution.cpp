#include "costly.hpp"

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

array convolve_in(int rank, const array& signal, const array& filter, convMode mode,
                  convDomain domain = AF_CONV_SPATIAL) {
    return (rank == 1   ? convolve1
            : rank == 2 ? convolve2
                        : convolve3)(signal, filter, mode, domain);
}

struct Case {
    int rank;
    dim4 signal, filter;
};

Shapes signals_and_filters(Random& random) {
    return {dim4(between(random, 9, 11), between(random, 1, 3)), dim4(6, 1, between(random, 1, 2))};
}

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
    EXPECT_TRUE(
        matches(convolve2(signal.upload(), filter.upload(), AF_CONV_DEFAULT, AF_CONV_SPATIAL),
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

TEST_P(Backends, ConvolutionInTheFrequencyDomainIsTheDirectForm) {
    const std::vector<Case> cases{{2, {14, 13, 2}, {3, 4, 1, 2}},
                                  {1, {9000, 2}, {30}},
                                  {1, {300}, {200, 3}},
                                  {1, {3}, {8}},
                                  {1, {1}, {1}},
                                  {2, {530, 7}, {5, 4}},
                                  {2, {5, 700, 2}, {2, 9, 2}},
                                  {2, {1, 50}, {1, 3}},
                                  {2, {4, 3}, {7, 6}},
                                  {3, {9, 4, 3, 2}, {2, 1, 4}},
                                  {3, {3, 2, 520}, {3, 3, 3, 2}}};
    const std::array types{f32, c32, f64, s16, f32};
    for (size_t turn = 0; turn < 2 * cases.size(); ++turn) {
        const auto& [rank, signal_dims, filter_dims] = cases[turn % cases.size()];
        if (!sampled() || (GetParam() == "simulated_gpu" && signal_dims.elements() > 999)) continue;
        const convMode mode = turn % 2 == 0 ? AF_CONV_DEFAULT : AF_CONV_EXPAND;
        const dtype type = types[turn % 11 % types.size()];
        const Table signal = Table::random(random, signal_dims, type, true),
                    filter = Table::random(random, filter_dims, type, true);
        EXPECT_TRUE(matches(convolve_in(rank, signal.upload(), filter.upload(), mode, AF_CONV_FREQ),
                            convolved(signal, filter, rank, mode), type == f64 ? 1e-12 : 1e-4))
            << turn;
    }
}

TEST_P(Backends, TransformsGiveWayWhereTheyWouldChangeTheAnswer) {
    SKIP_ON_SLOW_BACKENDS();
    const array ones{1.F, 1.F, 1.F};
    EXPECT_TRUE(holds(fftConvolve(array{INFINITY, 1.F, 2.F, 3.F, 4.F, 5.F, NAN}, ones),
                      {INFINITY, INFINITY, 6, 9, 12, NAN, NAN}));
    EXPECT_TRUE(
        holds(fftConvolve(array{2, 4, 6, 8, 10, 12, 14}, ones / 2), {3, 6, 9, 12, 15, 18, 13}));
    constexpr long long large = 1LL << 52;
    EXPECT_TRUE(holds(fftConvolve(array{large, 0LL, 1LL, 2LL, 3LL, 4LL, 5LL}, ones),
                      {large, large + 1, 3, 6, 9, 12, 9}));
}

TEST_P(Backends, OnlyALargeFilterLeavesTheDirectForm) {
    const array image = constant(1, 2048, 2048), small = constant(1, 17, 17);
    const Meter meter;
    const array lazy = convolve2(image, small);
    EXPECT_EQ(meter.launches(), 0);

    if (GetParam() != "cpu" && GetParam() != "cuda") return;  // the rest would compile for long
    const array sums = convolve1(constant(1, 100000), constant(1, 20001));
    EXPECT_GT(meter.launches(), 0);
    EXPECT_TRUE(matches(sums,
                        Table(dim4(100000), f32,
                              [](const Place& at) {
                                  return std::min<dim_t>({at[0], 99999 - at[0], 10000}) + 10001;
                              }),
                        1e-5));
}

COSTLY_PROPERTY(FftConvolve, round(fftConvolve1(x[0], x[1])) + 0, .types = float_types,
                .sums = true, .shapes = signals_and_filters)
