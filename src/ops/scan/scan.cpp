#include "ops/scan/scan.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Reducer;
using ir::State;

/// The state is the value since the latest cut, and whether there was one. With `CutsAfter`, an
/// operand's flag ends its segment instead of starting one, which suits an exclusive scan.
template <const Reducer& Base, bool CutsAfter>
constexpr Reducer segmented{
    "segmented", 2,
    [](ir::Builder& builder, std::span<const DType> types) {
        return State{Base.start(builder, types)[0], Element::constant(builder, DType::B8, 0)};
    },
    [](const State& state, Elements x) {
        const Element fresh = Base.start(x[0].real.builder(), {&x[0].type, 1})[0];
        const ir::Value is_cut = is_true(x[1]);
        const Element value = Base.step({select(is_cut, fresh, state[0])}, x)[0];
        return State{CutsAfter ? select(is_cut, fresh, value) : value,
                     {DType::B8, state[1].real | x[1].real}};
    },
    CutsAfter ? &segmented<Base, false> : nullptr};

template <const Reducer& Base>
constexpr std::array forms{&Base, &segmented<Base, false>, &segmented<Base, true>};

const Reducer& reducer_for(Running how, int form) {
    static constexpr std::array all{forms<adding>, forms<multiplying>, forms<keeping_least>,
                                    forms<keeping_greatest>};
    return *all[static_cast<size_t>(how)][form];
}

/// Whether each key differs from its neighbour at `step`. At the ends it does not.
Array key_changes(const Array& keys, int axis, int step) {
    Shape folded{1, 1, 1};
    for (int own = 0; own < keys.rank(); ++own)
        folded[own < axis ? 0 : own == axis ? 1 : 2] *= keys.extent(own);
    const Array lines = reshape(keys, folded),
                padded = plan::pad(lines, {0, 1}, {0, 1}, Border::Clamp);
    const Array changes = not_equal(lines, slice(padded, {{0, folded[0]}, {1 + step, folded[1]}}));
    plan::evaluate(changes);  // a quarter the size of the keys that it would otherwise store
    return reshape(changes, keys.shape());
}

}  // namespace

Array scan(const Array& x, int axis, Running how, Prefix prefix) {
    check_axis(axis, x.rank());
    return plan::scan(reducer_for(how, 0), x.shape(), axis, {x}, prefix);
}

Array scan_by_key(const Array& keys, const Array& x, int axis, Running how, Prefix prefix) {
    check_axis(axis, x.rank());
    if (keys.extent(axis) != x.extent(axis) ||
        broadcast_shapes(keys.shape(), x.shape()) != x.shape())
        fail(Cause::Argument, "the keys have the shape {}, and the values {}",
             to_string(keys.shape()), to_string(x.shape()));
    plan::require_same_device(keys, x);
    if (x.is_empty()) return x;
    const bool is_exclusive = prefix == Prefix::Exclusive;
    const Array cuts = key_changes(keys, axis, is_exclusive ? 1 : -1);
    return plan::scan(reducer_for(how, is_exclusive ? 2 : 1), x.shape(), axis, {x, cuts}, prefix);
}

Array count_bits_so_far(const Array& words, DType type) {
    static constexpr ir::Function count{
        "count_bits", 2, [](ir::Elements x, DType to) {
            return ir::cast({DType::U32, count_bits(x[0].real)}, to);
        }};
    return scan(combine(count, type, {words}), 0);
}

Array where(const Array& x, DType type) {
    if (type == DType::U32 && x.elements() > int64_t{1} << 32)
        fail(Cause::Size, "the places of {} elements do not fit u32", x.elements());
    if (x.is_empty()) return plan::allocate(x.device(), type, {0});
    const Array words = plan::pack_bits(flatten(cast(x, DType::B8)));
    const Array ends =
        count_bits_so_far(words, x.elements() <= UINT32_MAX ? DType::U32 : DType::U64);
    const Number total = plan::first_element(slice(ends, {{words.elements() - 1, 1}}));
    return plan::expand_bits(words, ends, static_cast<int64_t>(total.bits(0)), type);
}

}  // namespace flashover::ops
