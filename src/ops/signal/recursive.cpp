#include "ops/signal/recursive.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/shape/shape.hpp"
#include "ops/signal/carries.hpp"
#include "ops/signal/convolve.hpp"
#include "plan/collective.hpp"
#include "plan/host.hpp"
#include "plan/views.hpp"

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Value;

/// A longer state does not fit in registers.
constexpr int64_t most_states = 16;

/// The transposed direct form II. The coefficients are the negated feedback, and then b.
constexpr ir::Recurrence direct_form{
    "iir", [](std::span<Element> state, const Element& x, ir::Elements coefficients) {
        const ir::Elements b = coefficients.subspan(state.size());
        const Element y = scalar::multiply_add(b[0], x, state[0]);
        for (size_t i = 0; i < state.size(); ++i) {
            const Element fed = i + 1 < state.size()
                                    ? scalar::multiply_add(b[i + 1], x, state[i + 1])
                                    : scalar::multiply(b[i + 1], x);
            state[i] = scalar::multiply_add(coefficients[i], y, fed);
        }
        return y;
    }};

Element negated(const Element& x) {
    return x.each([](Value part) { return -part; });
}

/// Lays b and a out for direct_form, divided by a[0] and padded with zeros.
constexpr ir::Procedure normalize{
    "normalize", 30, [](const ir::Task& task) {
        const Value place = task.index(0), line = task.index(2),
                    order = task.output(0).extent(0) >> 1;
        auto take = [&](const ir::Source& from, Value tap) {
            const Element value = scalar::divide(from({minimum(tap, from.extent(0) - 1), line}),
                                                 task.input(1)({0, line}));
            return select(tap < from.extent(0), value,
                          Element::constant(task.builder(), value.type, 0));
        };
        task.output(0).set({place, 0, line},
                           select(place < order, negated(take(task.input(1), place + 1)),
                                  take(task.input(0), maximum(place - order, 0))));
    }};

/// For a long filter: each result is made from the results before it.
constexpr ir::Procedure feed_back{
    "feed_back", 1 << 14, [](const ir::Task& task) {
        const ir::Source &fed = task.input(0), &a = task.input(1);
        const ir::Sink& y = task.output(0);
        const Value line = task.index(0);
        task.loop(0, y.extent(0), [&](Value time) {
            const ir::Variable sum(negated(fed({time, line})));
            task.loop(1, minimum(a.extent(0), time + 1), [&](Value tap) {
                const Element weight = a({tap, line}), earlier = y({time - tap, line});
                sum.set(scalar::multiply_add(weight, earlier, sum.get()));
            });
            y.set({time, line}, scalar::divide(negated(sum.get()), a({0, line})));
        });
    }};

/// The shape of `x`, with the batches of every operand.
Shape batched_shape(const Array& x, const plan::Operands& filters) {
    Shape shape = x.shape();
    for (const Array& filter : filters) {
        Shape batches = filter.shape();
        batches[0] = 1;
        const std::optional<Shape> both = broadcast_shapes(shape, batches);
        if (!both)
            fail(Cause::Argument, "the signal {} and the coefficients {} have different batches",
                 to_string(x.shape()), to_string(filter.shape()));
        if (filter.is_empty())
            fail(Cause::Size, "a filter needs coefficients, and the shape {} has none",
                 to_string(filter.shape()));
        plan::require_same_device(x, filter);
        shape = *both;
    }
    return shape;
}

/// The negated feedback of a single real filter, if no device need be asked and nothing rounds.
std::optional<Taps> known_feedback(const Array& a, int64_t filters) {
    const std::optional<std::vector<Number>> numbers = plan::known_elements(a);
    if (!numbers || filters > 1 || a.elements() != a.extent(0) || is_complex(a.type()) ||
        numbers->front().value() != 1.0)
        return std::nullopt;
    Taps taps;
    for (const Number& number : std::span(*numbers).subspan(1))
        taps.push_back(-number.value().real());
    return taps;
}

/// [length, lines], where a single line stays single.
Array as_lines(const Array& x, Shape shape) {
    shape[0] = x.extent(0);
    if (x.elements() == shape[0]) return reshape(x, {shape[0], 1});
    return reshape(plan::broadcast(x, shape), {shape[0], elements(shape) / shape[0]});
}

}  // namespace

Array fir(const Array& b, const Array& x) {
    if (x.is_empty()) return x;
    batched_shape(x, {b});
    return slice(convolve(x, b, 1, Extent::Full), {{0, x.extent(0)}});
}

Array iir(const Array& b, const Array& a, const Array& x) {
    if (x.is_empty()) return x;
    if (!is_floating(x.type()))
        fail(Cause::Type, "it needs floating values, not {}", name(x.type()));
    if (a.type() != x.type() || b.type() != x.type())
        fail(Cause::Argument, "the coefficients are {} and {}, but the signal is {}",
             name(b.type()), name(a.type()), name(x.type()));
    if (x.type() == DType::F16)
        return cast(iir(cast(b, DType::F32), cast(a, DType::F32), cast(x, DType::F32)), DType::F16);
    const Shape shape = batched_shape(x, {b, a});
    if (a.extent(0) == 1) return fir(divide(b, a), x);

    const int64_t length = shape[0], lines = elements(shape) / length,
                  order = std::max(a.extent(0), b.extent(0)) - 1;
    const Array feedback = as_lines(a, shape);
    if (a.extent(0) - 1 > most_states) {
        Array y = plan::allocate(x.device(), x.type(), {length, lines});
        const Array fed = as_lines(fir(b, x), shape);
        plan::run(feed_back, {lines}, {fed, feedback}, {y});
        return reshape(y, shape);
    }
    if (order > most_states) return iir(plan::broadcast(like(b, 1), {1}), a, fir(b, x));

    const Array forward = as_lines(b, shape);
    Array coefficients = plan::allocate(
        x.device(), x.type(), {2 * order + 1, 1, std::max(forward.extent(1), feedback.extent(1))});
    plan::run(normalize, Shape(coefficients.shape()), {forward, feedback}, {coefficients});
    const plan::Filter filter{direct_form, static_cast<int>(order), coefficients};
    const Array samples = plan::broadcast(as_lines(x, shape), {length, lines});
    const Rows rows = cut_into_rows(filter, samples, known_feedback(a, forward.extent(1)));
    return reshape(plan::recur(filter, samples, rows.length, rows.starts), shape);
}

}  // namespace flashover::ops
