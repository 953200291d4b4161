// What fuses, counted in launches, kernels and bytes. Each result is checked too.
#include "harness/values.hpp"

#include <flashover.h>
#include <utility>

using namespace af;
using namespace harness;

namespace {

array noise(const dim4& dims) { return stored(randu(dims)); }

/// Runs `pipeline` fused and then with every `step` stored, and returns the fused launches.
template <typename Pipeline>
dim_t fused_launches(Pipeline pipeline, double tolerance = 0) {
    const Meter meter;
    const array fused = stored(pipeline(std::identity()));
    const dim_t launches = meter.launches();
    EXPECT_TRUE(matches(fused, Table(pipeline(stored)), tolerance));
    return launches;
}

}  // namespace

TEST_P(Backends, AChainAllocatesOnlyItsResult) {
    const array a = noise(dim4(256, 16)), b = noise(dim4(256));
    const Meter meter;
    const array result = stored(sqrt(a * b + 1) / flip(a + 2, 1) - 3 * b);
    EXPECT_EQ(meter.launches(), 1);
    EXPECT_EQ(meter.extra_bytes(), static_cast<dim_t>(result.bytes()));
}

TEST_P(Backends, OutputsShareAKernel) {
    const array a = noise(dim4(100, 7)), shared = a * a, first = shared + 1,
                second = shared - first;
    const Meter meter;
    eval(first, second);
    EXPECT_EQ(meter.launches(), 1);
    EXPECT_TRUE(same(second, stored(a * a) - stored(stored(a * a) + 1)));
}

TEST_P(Backends, SizesAndScalarsAreArguments) {
    auto run = [](int length, float scale) { return stored(range(length) * scale + 1); };
    run(101, 2);
    const Meter meter;
    EXPECT_TRUE(holds(run(203, 3)(end), {607}));
    EXPECT_EQ(meter.kernels(), 0);
}

TEST_P(Backends, ANodeIsStoredWhenEvaluatedAgain) {
    const array costly = exp(noise(dim4(4096)));
    const float first = max<float>(costly);
    size_t before = 0, after = 0;
    deviceMemInfo(nullptr, nullptr, nullptr, &before);
    const array input_gone = stored(costly + 1);
    const Meter meter;
    costly.eval();
    deviceMemInfo(nullptr, nullptr, nullptr, &after);
    EXPECT_EQ(meter.launches(), 0);
    EXPECT_EQ(after, before + 1);
    EXPECT_EQ(max<float>(costly), first);
}

TEST_P(Backends, GathersAndRandomNumbersInline) {
    const array x = noise(dim4(40, 30)), places = stored(randu(25, u32)), taps = noise(dim4(3, 3));
    auto pipeline = [&](auto step) {
        setSeed(1);
        return max(step(lookup(step(x * 2), places, 1)) + step(randu(40, 25)), 0) * 3;
    };
    EXPECT_LE(fused_launches(pipeline), 2);
    EXPECT_EQ(fused_launches([&](auto step) {
                  setSeed(1);
                  return convolve2(step(randu(40, 30)), taps) + x;
              }),
              1);
}

TEST_P(Backends, WindowsChainWithTheirOwnBorders) {
    const array rgb = noise(dim4(150, 70, 3)), blur = gaussianKernel(5, 1);
    EXPECT_EQ(fused_launches([&](auto step) {
                  array dx, dy;
                  sobel(dx, dy, step(convolve(blur, blur, step(rgb2gray(rgb)))));
                  return hypot(step(dx), step(dy)) > 0.3;
              }),
              1);
    EXPECT_EQ(fused_launches([&](auto step) {
                  array dx, dy;
                  grad(dx, dy, rgb.slice(1));
                  const array a = step(convolve(blur, blur, step(dx * dx))),
                              b = step(convolve(blur, blur, step(dy * dy)));
                  const array c = step(convolve(blur, blur, step(dx * dy)));
                  return a * b - c * c;
              }),
              1);
}

TEST_P(Backends, TimeStepsShareAKernel) {
    const array start = noise(dim4(130, 75));
    const seq low(0, end - 2), middle(1, end - 1), high(2, end);
    EXPECT_LE(fused_launches([&](auto step) {
                  array u = start;
                  for (int time = 0; time < 8; ++time) {
                      u(middle, middle) = 0.25 * (u(low, middle) + u(high, middle) +
                                                  u(middle, low) + u(middle, high));
                      u = step(u);
                  }
                  return u;
              }),
              2);
    const array ring(dim4(3, 3), {1.F, 1.F, 1.F, 1.F, 0.F, 1.F, 1.F, 1.F, 1.F}),
        cells = stored((start < 0.3).as(u8));
    EXPECT_LE(fused_launches([&](auto step) {
                  array alive = cells;
                  for (int time = 0; time < 8; ++time) {
                      const array neighbours = step(convolve2(alive, ring));
                      alive = step((neighbours == 3 || (neighbours == 2 && alive)).as(u8));
                  }
                  return alive;
              }),
              2);
}

TEST_P(Backends, AFoldBroadcastBackIsOneKernel) {
    for (const dim4& dims : {dim4(100, 33), dim4(1024, 70), dim4(17, 3, 5), dim4(5000, 2)}) {
        if (!sampled()) continue;
        const array x = noise(dims);
        EXPECT_EQ(fused_launches(
                      [&](auto step) {
                          const array e = step(exp(x - step(max(x, 0))));
                          return e / step(sum(e, 0));
                      },
                      1e-6),
                  1);
        EXPECT_EQ(fused_launches(
                      [&](auto step) {
                          const array top = step(max(x, 0));
                          return top + log(sum(exp(x - top), 0));
                      },
                      1e-6),
                  1);
    }
}

TEST_P(Backends, WhatFollowsFromARowsFoldStaysInItsKernel) {
    const array x = noise(dim4(77, 40));
    EXPECT_EQ(fused_launches(
                  [&](auto step) {
                      const array centred = step(x - step(mean(x, 0)));
                      return centred * step(rsqrt(mean(centred * centred, 0)));
                  },
                  1e-5),
              1);
}

TEST_P(Backends, TimeStepsOfTwoVariablesShareKernels) {
    const array start = noise(dim4(300));
    const seq low(0, end - 2), middle(1, end - 1), high(2, end);
    EXPECT_LE(fused_launches([&](auto step) {
                  array u = start, previous = start;
                  for (int time = 0; time < 12; ++time) {
                      array next = u;
                      next(middle) = u(low) + u(high) - previous(middle);
                      previous = std::exchange(u, step(next));
                  }
                  eval(u, previous);
                  return u - previous;
              }),
              4);
}

TEST_P(Backends, FoldsOfBroadcastsStoreNothingLarge) {
    const array x = noise(dim4(600)), y = noise(dim4(600));
    auto pulls = [&](auto step) {
        const array dx = step(x - x.T()), dy = step(y - y.T()),
                    weight = step(rsqrt(dx * dx + dy * dy + 0.1));
        return sum(dx * weight) * sum(dy * weight);
    };
    const Meter pairs;
    pulls(std::identity()).eval();
    EXPECT_LT(pairs.extra_bytes(), 600 * 600);
    EXPECT_LE(fused_launches(pulls, 1e-2), 2);

    for (const int length : {8, 24}) {
        const int count = 3000, groups = 32;
        const array points = stored(floor(noise(dim4(length, count)) * 9)),
                    means = stored(floor(noise(dim4(length, groups)) * 9));
        auto lloyd = [&](auto step) {
            const array gap = step(moddims(points, length, 1, count) - means);
            array best, label;
            min(best, label, step(sum(gap * gap, 0)), 1);
            const array member =
                step((moddims(label, 1, count) == range(dim4(groups, count), 0, u32)).as(f32));
            return matmulNT(points, member) / sum(member, 1).T();
        };
        const Meter clusters;
        lloyd(std::identity()).eval();
        EXPECT_LT(clusters.extra_bytes(), count * groups * 4);
        EXPECT_LE(fused_launches(lloyd), 5);
    }
}

TEST_P(Backends, ALoopSettlesOnAFewKernels) {
    const array a = stored(constant(1, 64)), b = stored(constant(2, 64));
    array x = stored(constant(0, 64));
    const Meter meter;
    for (int step = 0; step < 10000; ++step) x = x * a + b;
    EXPECT_TRUE(holds(x(end), {20000}));
    EXPECT_LE(meter.kernels(), 3);
    EXPECT_LE(meter.extra_bytes(), 3 * 256);

    x.eval();
    const Meter with_scalars;
    for (int step = 0; step < 10000; ++step) x = x * 1.0F + 2.0F;
    EXPECT_TRUE(holds(x(end), {40000}));
    EXPECT_LE(with_scalars.kernels(), 3);
}

// Under CUDA, a long run of one tiny kernel is sent in batches.
TEST_P(Backends, ManyTinyStepsKeepTheirOrder) {
    for (const int length : {5, 3001}) {
        if (!sampled()) continue;
        array x = stored(range(dim4(length), 0, f64)), early;
        for (int step = 1; step <= 700; ++step) {
            x = stored(flip(x, 0) + static_cast<double>(step));
            if (step == 400) early = x;
            if (step != 501) continue;
            EXPECT_EQ(x.scalar<double>(), length - 1 + 501 * 251);
        }
        EXPECT_TRUE(same(x, range(dim4(length), 0, f64) + 700 * 701 / 2));
        EXPECT_TRUE(same(early, range(dim4(length), 0, f64) + 400 * 401 / 2));
    }
}

TEST_P(Backends, ALoopOfTwoVariablesSettlesToo) {
    array x = constant(0, 1), y = x;
    const Meter meter;
    for (int step = 0; step < 1000; ++step) {
        x += sum(constant(1, 2));
        y += x;
    }
    EXPECT_TRUE(holds(x, {2000}));
    EXPECT_TRUE(holds(y, {1001000}));
    EXPECT_LE(meter.kernels(), 8);
}

TEST_P(Backends, ALoopThatChecksItsProgressDoesNotRedoItsPast) {
    array x = stored(constant(0, 64));
    const Meter meter;
    for (int step = 1; step <= 100; ++step) {
        x = x * x / max(x, 1.0) + 1;
        ASSERT_EQ(max<float>(x), step);
    }
    EXPECT_LE(meter.kernels(), 4);
}

TEST_P(Backends, ManyReadsOfOneFold) {
    const array sums = sum(stored(constant(1, 10, 70, 3)), 2);
    array total = sums.col(0);
    for (int column = 1; column < 70; ++column) total += sums.col(column);
    EXPECT_TRUE(holds(total, std::vector<double>(10, 210)));
}

TEST_P(Backends, CostlyFoldsLoopInsteadOfUnrolling) {
    auto run = [](auto step) {
        setSeed(3);
        return sum(step(sum(step(randu(20, 16, 16, u32)), 1)), 2);
    };
    EXPECT_LE(fused_launches(run), 2);
}

TEST_P(Backends, AFlattenedBroadcastIsSummedWhereItLies) {
    const array a = stored(range(dim4(500), 0, s32));
    const Meter meter;
    EXPECT_TRUE(holds(sum(flat(a + a.T())), {499 * 500 * 500}));
    EXPECT_LT(meter.extra_bytes(), 500 * 500);
}

TEST_P(Backends, ACostlyBroadcastIsKeptWhenUsedAgain) {
    const array points = noise(dim4(260, 1, 20)), gap = points - points.T(),
                near = exp(-sum(gap * gap, 2));
    EXPECT_EQ(max<float>(near), 1);
    EXPECT_GT(min<float>(near), 0);
    const Meter meter;
    near.eval();
    EXPECT_EQ(meter.launches(), 0);
}

TEST(Pending, SummariesLetGoOfTheirFrames) {
    setBackend(AF_BACKEND_CPU);
    const Meter meter;
    std::vector<array> summaries;
    for (int frame = 0; frame < 100; ++frame) {
        const array x = stored(constant(frame, 1024, 1024));
        summaries.insert(summaries.end(), {max(max(x, 0), 1), x.col(0).copy()});
    }
    EXPECT_LE(meter.extra_bytes(), 128 << 20);
    for (int i = 0; i < 200; ++i) EXPECT_EQ(summaries[i].scalar<float>(), i / 2);
}

TEST(Pending, FreshInputsDoNotPileUp) {
    setBackend(AF_BACKEND_CPU);
    const std::vector<float> ones(1 << 23, 1);
    const Meter meter;
    array total = constant(0, std::ssize(ones));
    for (int round = 0; round < 20; ++round) total += array(std::ssize(ones), ones.data());
    EXPECT_EQ(min<float>(total), 20);
    EXPECT_LE(meter.extra_bytes(), 5 * static_cast<dim_t>(total.bytes()));
}

TEST_P(Backends, ManyInputsSplitIntoKernelsThatFit) {
    array total = constant(0, 8, f64);
    std::vector<array> terms;
    for (int i = 1; i <= 120; ++i)
        total += terms.emplace_back(Table(dim4(9), f64, [&](const Place&) { return i; }).upload())(
            seq(1, 8));
    EXPECT_TRUE(holds(total, std::vector<double>(8, 7260)));
}
