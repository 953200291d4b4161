#include "base/number.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace flashover {
namespace {

static_assert(std::endian::native == std::endian::little, "narrow values share a word's address");

template <typename Integer>
Integer saturate(double value) {
    using Limits = std::numeric_limits<Integer>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<double>(Limits::min())) return Limits::min();
    if (value >= static_cast<double>(Limits::max())) return Limits::max();
    return static_cast<Integer>(value);
}

uint64_t encode(DType type, double value) {
    switch (type) {
    case DType::F16: return float_to_half(static_cast<float>(value));
    case DType::F32: return std::bit_cast<uint32_t>(static_cast<float>(value));
    case DType::F64: return std::bit_cast<uint64_t>(value);

    case DType::U32: return saturate<uint32_t>(value);
    case DType::U64: return saturate<uint64_t>(value);
    case DType::S64: return saturate<int64_t>(value);
    default: return Number::integer(type, saturate<int32_t>(value)).bits(0);
    }
}

double decode(DType type, uint64_t bits) {
    if (type == DType::F16) return half_to_float(static_cast<uint16_t>(bits));
    if (type == DType::F32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    if (type == DType::F64) return std::bit_cast<double>(bits);
    if (!is_signed_integer(type)) return static_cast<double>(bits);
    const int unused = 64 - 8 * size_of(type);
    return static_cast<double>(static_cast<int64_t>(bits << unused) >> unused);
}

}  // namespace

Number::Number(DType type, std::complex<double> value) : type_(type) {
    bits_[0] = encode(real_type(type), value.real());
    if (is_complex(type)) bits_[1] = encode(real_type(type), value.imag());
}

Number Number::integer(DType type, int64_t value) {
    if (is_floating(type)) return {type, static_cast<double>(value)};
    return read(type, &value);
}

Number Number::read(DType type, const void* element) {
    Number number;
    number.type_ = type;
    const size_t size = size_of(real_type(type));
    for (size_t part = 0; part * size < static_cast<size_t>(size_of(type)); ++part)
        std::memcpy(&number.bits_[part], static_cast<const char*>(element) + part * size, size);
    return number;
}

std::complex<double> Number::value() const {
    return {decode(real_type(type_), bits_[0]), decode(real_type(type_), bits_[1])};
}

float half_to_float(uint16_t bits) { return static_cast<float>(std::bit_cast<_Float16>(bits)); }
uint16_t float_to_half(float value) {
    return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
}

}  // namespace flashover
