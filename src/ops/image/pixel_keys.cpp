#include "ops/image/pixel_keys.hpp"

#include "ops/elementwise/elementwise.hpp"

namespace flashover::ops {
namespace {

DType key_type(DType type) {
    if (size_of(type) > 2) return word_type(key_bits(type));
    return size_of(type) == 1 ? DType::U8 : DType::U16;
}

/// These need no trip through a wider type, of which fewer fit a register.
bool is_own_key(DType type) { return type == key_type(type) || type == DType::B8; }

Array in_order(const Array& keys, Order order) {
    return order == Order::Ascending ? keys : bitwise_not(keys);
}

}  // namespace

Array pixel_keys(const Array& image, Order order) {
    require_real(image);
    const DType type = key_type(image.type());
    return is_own_key(image.type()) ? in_order(cast(image, type), order)
                                    : cast(exact_keys(image, order), type);
}

Array from_pixel_keys(const Array& keys, DType type, Order order) {
    // A cast would make every true byte 1.
    static constexpr ir::Function same_byte{"same_byte", 0, [](ir::Elements x, DType to) {
                                                return ir::Element{to, x[0].real};
                                            }};
    if (!is_own_key(type)) return from_keys(cast(keys, word_type(key_bits(type))), type, order);
    Array values = in_order(keys, order);
    if (type != DType::B8) return values;
    return combine(same_byte, type, {values});
}

}  // namespace flashover::ops
