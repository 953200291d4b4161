// The patterns that follow the data, below the public interface.
#include "api/c/boundary.hpp"
#include "harness/values.hpp"
#include "ir/builder.hpp"
#include "plan/collective.hpp"

#include <flashover.h>
#include <bit>

using namespace harness;
using flashover::Array;
using flashover::api::get;
namespace ir = flashover::ir;
namespace plan = flashover::plan;

namespace {

af::array wrapped(const Array& x) { return af::array(flashover::api::make_handle(x)); }

}  // namespace

TEST_P(Backends, ProceduresLoopAsLongAsTheDataSays) {
    static constexpr ir::Procedure collatz{
        "collatz", 100, [](const ir::Task& task) {
            const ir::Indices at{task.index(0), task.index(1)};
            const ir::Variable number(task.input(0)(at)), steps(number.value().like(0));
            task.loop_while([&] { return number.value() > 1; },
                            [&] {
                                const ir::Value n = number.value();
                                number.set(select(equal(n & 1, 0), n >> 1, 3 * n + 1));
                                steps.set(steps.value() + 1);
                            });
            task.output(0).set(at, steps.get());
        }};
    const af::dim4 dims(37, 9);
    const af::array starts = af::iota(dims, af::dim4(1), s32) + 1;
    Array steps = plan::allocate(get(starts.get()).device(), flashover::DType::S32, {37, 9, 1, 1});
    const Meter meter;
    plan::run(collatz, {37, 9}, {get(starts.get())}, {steps});
    EXPECT_EQ(meter.launches(), 1);
    EXPECT_TRUE(matches(wrapped(steps), Table(dims, s32, [](const Place& at) {
                            int count = 0;
                            for (dim_t n = at[0] + 37 * at[1] + 1; n > 1; ++count)
                                n = n % 2 == 0 ? n / 2 : 3 * n + 1;
                            return count;
                        })));
}

TEST_P(Backends, ProceduresUpdateAtomicallyAndSpareCopies) {
    static constexpr ir::Procedure gather_up{
        "gather_up", 1000, [](const ir::Task& task) {
            const ir::Value i = task.index(0);
            task.output(0).update({i % task.output(0).extent(0)},
                                  static_cast<ir::Update>(task.setting(0)), task.input(0)({i}));
        }};
    for (af::dtype type : {s32, u32, s64, u64, f32, f64, c32}) {
        const Table values = Table::random(random, af::dim4(600), type, true);
        const af::array x = values.upload(), before = stored(af::constant(1, 7, type));
        for (int how = 0; how < (x.isfloating() ? 1 : 3); ++how) {
            Array result = get(before.get());
            plan::run(gather_up, {600}, {get(x.get())}, {result}, {how});
            EXPECT_TRUE(matches(wrapped(result),
                                Table(af::dim4(7), type,
                                      [&](const Place& at) {
                                          Complex total = 1;
                                          for (dim_t i = at[0]; i < 600; i += 7) {
                                              const Complex value = values.values[i];
                                              if (how == 0)
                                                  total += value;
                                              else if ((value.real() < total.real()) == (how == 1))
                                                  total = value;
                                          }
                                          return total;
                                      })))
                << type << ' ' << how;
        }
        EXPECT_TRUE(same(before, af::constant(1, 7, type)));
    }
}

TEST_P(Backends, BitsAreCounted) {
    static constexpr ir::Function digits{
        "digits", 3, [](ir::Elements x, flashover::DType type) {
            auto wide = [](ir::Value count) { return convert(count, ir::Scalar::S32); };
            const ir::Value bits = x[0].real;
            return ir::Element{type, wide(count_bits(bits)) + 100 * wide(leading_zeros(bits)) +
                                         10000 * wide(trailing_zeros(bits))};
        }};
    for (af::dtype type : {s8, u32, s64}) {
        const af::array x = stored((af::range(af::dim4(41), 0, s32) * 6 - 120).as(type));
        const Array& source = get(x.get());
        const int width = 8 * static_cast<int>(af::getSizeOf(type));
        EXPECT_TRUE(matches(
            wrapped(plan::map(digits, flashover::DType::S32, source.shape(), {source})),
            Table(x.dims(), s32, [&](const Place& at) {
                const uint64_t bits = static_cast<uint64_t>(at[0] * 6 - 120) << (64 - width);
                return std::popcount(bits) + 100 * std::min(std::countl_zero(bits), width) +
                       10000 * (std::countr_zero(bits) - 64 + width);
            })));
    }
}
