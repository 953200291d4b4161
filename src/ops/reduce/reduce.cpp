#include "ops/reduce/reduce.hpp"

#include "base/error.hpp"
#include "ir/builder.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/shape/shape.hpp"
#include "plan/views.hpp"

#include <limits>
#include <numeric>

namespace flashover::ops {
namespace {

using ir::Builder;
using ir::Element;
using ir::Elements;
using ir::Reducer;
using ir::State;
using ir::Value;
using Types = std::span<const DType>;

template <int Start>
State from(Builder& builder, Types types) {
    return {Element::constant(builder, types[0], Start)};
}

/// The value that every other beats.
Element worst(Builder& builder, DType type, bool seeks_least) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (is_complex(type)) return Element::constant(builder, type, seeks_least ? infinity : 0);
    if (is_floating(type))
        return Element::constant(builder, type, seeks_least ? infinity : -infinity);
    const uint64_t lowest = is_signed_integer(type) ? uint64_t{1} << (8 * size_of(type) - 1) : 0;
    return {type, builder.integer(ir::stored_scalar(type),
                                  static_cast<int64_t>(seeks_least ? ~lowest : lowest))};
}

template <bool SeeksLeast>
Value beats(const Element& a, const Element& b) {
    const Value first = scalar::rank_of(a), second = scalar::rank_of(b);
    return SeeksLeast ? first < second : first > second;
}

template <bool SeeksLeast>
constexpr Reducer extreme{
    SeeksLeast ? "least" : "greatest", 1,
    [](Builder& builder, Types types) { return State{worst(builder, types[0], SeeksLeast)}; },
    [](const State& best, Elements x) {
        return State{select(beats<SeeksLeast>(x[0], best[0]), x[0], best[0])};
    }};

// Ties go to the last of the least and the first of the greatest. Places are unsigned.
template <bool SeeksLeast>
constexpr Reducer placed_extreme{
    SeeksLeast ? "last_least" : "first_greatest", 2,
    [](Builder& builder, Types types) {
        return State{worst(builder, types[0], SeeksLeast), worst(builder, types[1], !SeeksLeast)};
    },
    [](const State& best, Elements x) {
        const Value ties = equal(scalar::rank_of(x[0]), scalar::rank_of(best[0])) &
                           !beats<SeeksLeast>(x[1], best[1]);
        const Value wins = beats<SeeksLeast>(x[0], best[0]) | ties;
        return State{select(wins, x[0], best[0]), select(wins, x[1], best[1])};
    }};

/// `if_empty` is the result over an empty axis.
Array reduce(const Reducer& reducer, const plan::Operands& operands, const Axes& axes,
             std::optional<double> if_empty, int result = 0) {
    const Array& x = operands[0];
    Shape kept = x.shape();
    for (int axis : axes) {
        check_axis(axis, x.rank());
        kept[axis] = 1;
    }
    // A fold of everything need not follow a reshape, which might have to store its source.
    if (const Array source = plan::before_merging(x);
        elements(kept) == 1 && operands.size() == 1 && source.node() != x.node()) {
        Axes every(source.rank());
        std::iota(every.begin(), every.end(), 0);
        return reshape(reduce(reducer, {source}, every, if_empty), kept);
    }
    if (!x.is_empty()) return plan::fold(reducer, x.shape(), axes, operands, result);
    if (!if_empty && elements(kept) > 0)
        fail(Cause::Size, "the empty shape {} has no least or greatest element",
             to_string(x.shape()));
    return plan::constant(x.device(), Number(operands[result].get().type(), if_empty.value_or(0)),
                          kept);
}

}  // namespace

constinit const Reducer adding{"sum", 1, from<0>, [](const State& total, Elements x) {
                                   return State{scalar::add(total[0], x[0])};
                               }};

constinit const Reducer multiplying{"product", 1, from<1>, [](const State& total, Elements in) {
                                        return State{scalar::multiply(total[0], in[0])};
                                    }};

constinit const Reducer keeping_least = extreme<true>, keeping_greatest = extreme<false>;

constinit const Reducer sum_of_products{
    "sum_of_products", 1, from<0>,
    [](const State& total, Elements x) {
        return State{scalar::multiply_add(x[0], x[1], total[0])};
    },
    &adding};

Array sum(const Array& x, const Axes& axes) { return reduce(adding, {x}, axes, 0); }

Array product(const Array& x, const Axes& axes) { return reduce(multiplying, {x}, axes, 1); }

Array mean(const Array& x, const Axes& axes) {
    const Array total = sum(x, axes);
    double count = 1;
    for (int axis : axes) count *= static_cast<double>(x.extent(axis));
    return divide(total, like(total, count));
}

Array any(const Array& x, const Axes& axes) { return logical_not(all(logical_not(x), axes)); }

Array all(const Array& x, const Axes& axes) {
    static constexpr Reducer conjunction{"all", 1, from<1>, [](const State& total, Elements in) {
                                             return State{{DType::B8, total[0].real & in[0].real}};
                                         }};
    const Array truths = logical_not(logical_not(x));
    return reduce(conjunction, {truths}, axes, 1);
}

Array least(const Array& x, const Axes& axes) {
    return reduce(keeping_least, {x}, axes, std::nullopt);
}
Array greatest(const Array& x, const Axes& axes) {
    return reduce(keeping_greatest, {x}, axes, std::nullopt);
}

std::pair<Array, Array> find_extreme(const Array& x, const Axes& axes, Extreme which) {
    Shape reduced(x.rank(), 1);
    for (int axis : axes) {
        check_axis(axis, x.rank());
        reduced[axis] = x.extent(axis);
    }
    const DType type = elements(reduced) <= UINT32_MAX ? DType::U32 : DType::U64;
    // In vectors, places as wide as the values share their masks.
    const bool widens = size_of(real_type(x.type())) == 8 && !x.device().target.has_thread_groups;
    const Array places = cast(flat_index(x.device(), reduced), widens ? DType::U64 : type);
    const Reducer& reducer =
        which == Extreme::LastLeast ? placed_extreme<true> : placed_extreme<false>;
    Array found = reduce(reducer, {x, places}, axes, std::nullopt, 1);
    // Where every element is NaN, no place has won.
    if (is_floating(x.type()) && which == Extreme::FirstGreatest)
        found = select(less(found, like(found, static_cast<double>(elements(reduced)))), found,
                       like(found, 0));
    return {reduce(reducer, {x, places}, axes, std::nullopt, 0), cast(found, type)};
}

}  // namespace flashover::ops
