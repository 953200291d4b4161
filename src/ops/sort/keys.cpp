#include "ops/sort/keys.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "plan/views.hpp"

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Value;

constexpr uint64_t sign_of(DType type) { return uint64_t{1} << (key_bits(type) - 1); }
constexpr uint64_t all_of(DType type) { return 2 * sign_of(type) - 1; }

/// In the order of their bits, this many NaNs lie beyond each infinity. Subtracting it wraps the
/// lower ones round to join the upper.
constexpr uint64_t nans_of_each_sign(DType type) {
    return (uint64_t{1} << (type == DType::F16 ? 10 : type == DType::F32 ? 23 : 52)) - 1;
}

/// `reversal` has every bit of the key set for a descending order, and otherwise none.
Value encode(const Element& x, Value reversal) {
    const Value stored = x.stored_part(0);
    const Value bits =
        convert(bitcast(stored, ir::unsigned_of(stored.scalar())), reversal.scalar());
    const uint64_t sign = sign_of(x.type), all = all_of(x.type);
    if (!is_floating(x.type)) return bits ^ reversal ^ (is_signed_integer(x.type) ? sign : 0);
    const Value ordered = select(bits < sign, bits ^ sign, bits ^ all);
    return ((ordered ^ reversal) - nans_of_each_sign(x.type)) & all;
}

Element decode(Value key, Value reversal, DType type) {
    const uint64_t sign = sign_of(type), all = all_of(type);
    Value bits = key ^ reversal ^ (is_signed_integer(type) ? sign : 0);
    if (is_floating(type)) {
        const Value ordered = ((key + nans_of_each_sign(type)) & all) ^ reversal;
        bits = select(ordered < sign, ordered ^ all, ordered ^ sign);
    }
    const ir::Scalar stored = ir::stored_scalar(type);
    return Element::from_stored(type, bitcast(convert(bits, ir::unsigned_of(stored)), stored), {});
}

Array reversal_for(runtime::Device& device, DType type, Order order) {
    const uint64_t bits = order == Order::Descending ? all_of(type) : 0;
    return plan::constant(device,
                          Number::integer(word_type(key_bits(type)), static_cast<int64_t>(bits)));
}

Array keys_by(const ir::Function& function, const Array& x, Order order) {
    const Array reversal = reversal_for(x.device(), x.type(), order);
    return plan::map(function, reversal.type(), x.shape(), {x, reversal});
}

}  // namespace

Array exact_keys(const Array& x, Order order) {
    static constexpr ir::Function exact_key{"exact_key", 3, [](Elements in, DType type) {
                                                return Element{type, encode(in[0], in[1].real)};
                                            }};
    if (x.type() == word_type(key_bits(x.type())) && order == Order::Ascending) return x;
    return keys_by(exact_key, x, order);
}

Array tying_keys(const Array& x, Order order) {
    static constexpr ir::Function tying_key{
        "tying_key", 4, [](Elements in, DType type) {
            const Element x{in[0].type, select(equal(in[0].real, 0), 0, in[0].real)};
            return Element{type, select(is_nan(x), all_of(x.type), encode(x, in[1].real))};
        }};
    return is_floating(x.type()) ? keys_by(tying_key, x, order) : exact_keys(x, order);
}

Array from_keys(const Array& keys, DType type, Order order) {
    static constexpr ir::Function from_key{
        "from_key", 3, [](Elements in, DType to) { return decode(in[0].real, in[1].real, to); }};
    if (type == keys.type() && order == Order::Ascending) return keys;
    const Array reversal = reversal_for(keys.device(), type, order);
    return plan::map(from_key, type, keys.shape(), {keys, reversal});
}

Array places_along(const Array& x, int axis, int64_t length, DType type) {
    return cast(count_along(x, axis, length), type);
}

void check_sortable(const Array& x, int axis) {
    check_axis(axis, x.rank());
    if (is_complex(x.type())) fail(Cause::Type, "{} values have no order", name(x.type()));
}

}  // namespace flashover::ops
