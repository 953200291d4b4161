// Positions past 31 and 32 bits, axes past a GPU's grid, and graphs of a million nodes.
#include "api/c/boundary.hpp"
#include "harness/values.hpp"
#include "ops/scan/scan.hpp"

#include <arrayfire.h>
#include <flashover.h>

using namespace af;
using namespace harness;

namespace {

/// A byte for each position, which changes if the position loses a high bit.
array pattern(const array& positions) { return (positions + (positions >> 31)).as(u8); }

array positions(const dim4& dims) { return iota(dims, 1, s64); }

/// Compares every element, and then reads the last from the host, in case the comparison itself has
/// missed the end. `expected` is made twice, because a second evaluation would store it.
testing::AssertionResult agrees(const array& actual, const std::function<array()>& expected) {
    actual.eval();
    if (const auto wrong = count<double>(actual != expected()); wrong > 0)
        return testing::AssertionFailure() << wrong << " elements are wrong";
    return same(actual(end, end), expected()(end, end));
}

#define EXPECT_AGREES(actual, expected) EXPECT_TRUE(agrees(actual, [&] { return array(expected); }))

/// Runs `check` on a matrix of just over 2^31 elements, and on one of just over 2^32.
void past_the_limits(int bytes_each, const std::function<void(const dim4&)>& check) {
    const flashover::runtime::Device& device = flashover::api::active_device();
    if (!is_full_run()) GTEST_SKIP() << "it takes gigabytes, so only a full run has it";
    if (device.target.has_thread_groups && !device.description.is_accelerator)
        GTEST_SKIP() << "the device limits the size of a buffer";
    for (const dim4& dims : {dim4(65539, 32771), dim4(65539, 65543)}) {
        SCOPED_TRACE(dims.elements());
        if (dims.elements() * bytes_each > device.description.memory_bytes / 4 * 3)
            GTEST_SKIP() << "too little memory for " << dims.elements() << " elements";
        check(dims);
        deviceGC();
    }
}

/// ArrayFire's scans widen bytes to words.
array running_sum(const array& x, int axis) {
    using namespace flashover;
    return af::array(api::make_handle(ops::scan(api::get(x.get()), axis)));
}

}  // namespace

TEST_P(Backends, HugeMapsAndCopies) {
    past_the_limits(2, [](const dim4& dims) {
        array x = stored(pattern(positions(dims)));
        EXPECT_EQ(x(end).scalar<uint8_t>(), (dims.elements() - 1 + (dims.elements() >> 31)) % 256);
        EXPECT_AGREES(~x, ~pattern(positions(dims)));
        EXPECT_AGREES(flip(flat(x), 0), pattern(dims.elements() - 1 - positions(dims.elements())));
        EXPECT_AGREES(x.T(), pattern(positions(dims).T()));
        x.rows(1, end - 1) = 7;
        EXPECT_AGREES(x.row(end), pattern(positions(dims).row(end)));
        EXPECT_EQ(count<double>(x.rows(1, end - 1) != 7), 0);
    });
}

TEST_P(Backends, HugeTransfers) {
    past_the_limits(2, [](const dim4& dims) {
        std::vector<uint8_t> bytes(dims.elements());
        pattern(positions(dims)).host(bytes.data());
        EXPECT_AGREES(array(dims, bytes.data()), pattern(positions(dims)));
    });
}

TEST_P(Backends, HugeFolds) {
    past_the_limits(1, [](const dim4& dims) {
        array x = stored(constant(1, dims, u8));
        x(end, end) = 3;
        EXPECT_EQ(count<double>(x), dims.elements());
        EXPECT_EQ(sum<unsigned long long>(x.as(u64)), dims.elements() + 2);
        for (const int axis : {0, 1}) {
            const array last = range(dim4(dims[1 - axis]), 0, u32) == dims[1 - axis] - 1;
            EXPECT_AGREES(flat(sum(x, axis)), (dims[axis] + 2 * last).as(u32));
        }
    });
}

TEST_P(Backends, HugeScans) {
    past_the_limits(2, [](const dim4& dims) {
        array x = stored(constant(1, dims, u8));
        x(end, end) = 3;
        auto extra = [&] { return 2 * (positions(dims) == dims.elements() - 1); };
        EXPECT_AGREES(moddims(running_sum(flat(x), 0), dims),
                      (positions(dims) + 1 + extra()).as(u8));
        for (const int axis : {0, 1})
            EXPECT_AGREES(running_sum(x, axis), (range(dims, axis, s32) + 1 + extra()).as(u8));
    });
}

TEST_P(Backends, HugeWindows) {
    past_the_limits(2, [](const dim4& dims) {
        const array x = stored(pattern(positions(dims)));
        // Both filters only move each element, and bring in zeros.
        auto has_source = [&] { return range(dims, 0, s32) > 0 && range(dims, 1, s32) > 0; };
        const array corner(dim4(3, 3), {0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 1.F});
        EXPECT_AGREES(convolve2(x, corner),
                      pattern((positions(dims) - 1 - dims[0]) * has_source()));
        EXPECT_AGREES(convolve1(flat(x), array{0.F, 0.F, 1.F}),
                      pattern(max(positions(dims.elements()) - 1, 0.0)));
    });
}

TEST_P(Backends, HugeGathers) {
    past_the_limits(2, [](const dim4& dims) {
        const array x = stored(pattern(positions(dims)));
        const array columns = stored(range(dim4(dims[1]), 0, s32) * 7 % dims[1]);
        EXPECT_AGREES(lookup(x, columns, 1),
                      pattern(range(dim4(dims[0]), 0, s64) + columns.T().as(s64) * dims[0]));
        const array places = stored(dims.elements() - 1 - positions(1000) * 2000003);
        EXPECT_AGREES(x(places), pattern(places));
    });
}

TEST_P(Backends, HugeSorts) {
    past_the_limits(14, [](const dim4& dims) {
        const dim_t each = dims.elements() / 256 + 1;
        EXPECT_AGREES(sort(stored((positions(256 * each) * 77).as(u8))),
                      (positions(256 * each) / each).as(u8));
    });
}

// CUDA allows 65,535 groups along the second and third axes of its grid.
TEST_P(Backends, AnyAxisMayBeLong) {
    for (int axis = 3; axis > 0; --axis) {
        dim4 dims(2, 1, 1, 1);
        dims[axis] = flashover::api::active_device().description.is_accelerator ? 5000011 : 66001;
        const array along = range(dims, axis, s32), x = stored(along), ones = stored(x * 0 + 1);
        const std::array<std::function<testing::AssertionResult()>, 6> checks{
            [&] { return same(flip(x, axis), static_cast<int>(dims[axis]) - 1 - along); },
            [&] { return same(sum(x, 0), 2 * along.row(0)); },
            [&] { return same(accum(ones, axis), along + 1); },
            [&] { return same(x.T().copy().T(), along); },
            [&] {
                return same(convolve1(x, array{0.F, 1.F, 0.F}), along);
            },
            [&] { return same(sort(x + range(dims, 0, s32), 0, false).row(1), along.row(0)); }};
        for (size_t i = 0; i < checks.size(); ++i)
            if (sampled()) {
                EXPECT_TRUE(checks[i]()) << "check " << i << " of axis " << axis;
            }
    }
}

TEST(HugeGraphs, SettleOnAFewKernelsAndFreeTheirMemory) {
    setBackend(AF_BACKEND_CPU);
    const int nodes = is_full_run() ? 1000000 : 10000;
    const array one = stored(constant(1, 8, s32));
    auto buffers = [] { return flashover::api::active_device().allocator.usage().used_buffers; };
    const int64_t buffers_before = buffers();
    const Meter meter;
    {
        array chain = one;
        for (int step = 1; step < nodes; ++step) chain += one;
        EXPECT_EQ(min<int>(chain), nodes);

        array views = one + one;
        for (int step = 0; step < nodes; ++step) views = flip(views, 0);
        EXPECT_EQ(min<int>(views), 2);

        std::vector<array> history{one};
        while (std::ssize(history) < nodes) history.push_back(history.back() + one);
        EXPECT_EQ(min<int>(history[nodes / 2]), nodes / 2 + 1);

        std::vector<af_array> handles;
        for (int place = 0; place < nodes; ++place)
            handles.push_back((history[place] = one * place).get());
        ASSERT_EQ(af_eval_multiple(nodes, handles.data()), AF_SUCCESS);
        EXPECT_EQ(min<int>(history.back()), nodes - 1);
    }
    EXPECT_LT(meter.kernels(), 30);
    EXPECT_LT(meter.launches(), nodes / 10);
    EXPECT_EQ(buffers(), buffers_before);
}
