#include "ops/sort/search.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/keys.hpp"
#include "plan/collective.hpp"

namespace flashover::ops {
namespace {

using ir::Value;

template <bool SeeksLeast>
Array strict_extreme(const Array& x, const Axes& axes) {
    static constexpr ir::Reducer body{
        SeeksLeast ? "strict_least" : "strict_greatest", 1,
        [](ir::Builder& builder, std::span<const DType> types) {
            return (SeeksLeast ? keeping_least : keeping_greatest).start(builder, types);
        },
        [](const ir::State& best, ir::Elements in) {
            const Value wins = SeeksLeast ? in[0].real < best[0].real : in[0].real > best[0].real;
            return ir::State{select(wins | ir::is_nan(in[0]), in[0], best[0])};
        }};
    require_real(x);
    if (x.is_empty() || !is_floating(x.type())) return (SeeksLeast ? least : greatest)(x, axes);
    for (int axis : axes) check_axis(axis, x.rank());
    return plan::fold(body, x.shape(), axes, {x});
}

template <bool SeeksLeast>
Array place_of_extreme(const Array& x, const Axes& axes) {
    static constexpr ir::Reducer body{
        SeeksLeast ? "place_of_least" : "place_of_greatest", 2,
        [](ir::Builder& builder, std::span<const DType> types) {
            return ir::State{
                (SeeksLeast ? keeping_least : keeping_greatest).start(builder, types)[0],
                keeping_least.start(builder, types.subspan(1))[0]};
        },
        [](const ir::State& best, ir::Elements in) {
            const Value low = (SeeksLeast ? in[0] : best[0]).real,
                        high = (SeeksLeast ? best[0] : in[0]).real;
            const Value is_earlier = in[1].real < best[1].real;
            const Value wins = (low < high) | (equal(low, high) & is_earlier) |
                               (is_nan(in[0]) & (is_earlier | equal(best[0].real, best[0].real)));
            return ir::State{select(wins, in[0], best[0]), select(wins, in[1], best[1])};
        }};
    require_real(x);
    if (x.is_empty()) return cast(least(x, axes), DType::S32);
    Shape reduced(x.rank(), 1);
    for (int axis : axes) {
        check_axis(axis, x.rank());
        reduced[axis] = x.extent(axis);
    }
    const Array places = flat_index(x.device(), reduced);
    return plan::fold(body, x.shape(), axes, {x, places}, 1);
}

void bisect(const ir::Task& task) {
    const ir::Source& sorted = task.input(0);
    const Value sought = task.input(1)({task.index(0)}).real;
    const ir::Variable low(task.as_index(0)), high(sorted.extent(0));
    task.loop_while([&] { return low.value() < high.value(); },
                    [&] {
                        const Value middle = low.value() + ((high.value() - low.value()) >> 1);
                        const Value key = sorted({middle}).real;
                        const Value is_before = task.setting(0) != 0 ? key <= sought : key < sought;
                        low.set(select(is_before, middle + 1, low.value()));
                        high.set(select(is_before, high.value(), middle));
                    });
    task.output(0).set({task.index(0)}, {DType::S64, convert(low.value(), ir::Scalar::S64)});
}

}  // namespace

Array strict_least(const Array& x, const Axes& axes) { return strict_extreme<true>(x, axes); }
Array strict_greatest(const Array& x, const Axes& axes) { return strict_extreme<false>(x, axes); }

Array place_of_least(const Array& x, const Axes& axes) { return place_of_extreme<true>(x, axes); }

Array place_of_greatest(const Array& x, const Axes& axes) {
    return place_of_extreme<false>(x, axes);
}

Array count_before(const Array& sorted, const Array& values, bool counts_equals) {
    static constexpr ir::Procedure body{"bisect", 100, bisect};
    require_real(sorted);
    if (sorted.rank() != 1)
        fail(Cause::Size, "it searches a vector, not the shape {}", to_string(sorted.shape()));
    const Shape line{values.elements()};
    const Array keys = tying_keys(sorted, Order::Ascending),
                sought = tying_keys(reshape(values, line), Order::Ascending);
    Array counts = plan::allocate(values.device(), DType::S64, line);
    plan::run(body, line, {keys, sought}, {counts}, {counts_equals ? 1 : 0});
    return reshape(counts, values.shape());
}

}  // namespace flashover::ops
