// The element types of arrays.
#pragma once

#include <array>
#include <cstdint>

namespace flashover {

/// Numbered as in ArrayFire's ABI and files.
enum class DType : uint8_t { F32, C32, F64, C64, B8, S32, U32, U8, S64, U64, S16, U16, F16, S8 };
constexpr int dtype_count = 14;

constexpr int size_of(DType type) {
    return std::array{4, 8, 8, 16, 1, 4, 4, 1, 8, 8, 2, 2, 2, 1}[static_cast<int>(type)];
}

constexpr const char* name(DType type) {
    return std::array{"f32", "c32", "f64", "c64", "b8",  "s32", "u32",
                      "u8",  "s64", "u64", "s16", "u16", "f16", "s8"}[static_cast<int>(type)];
}

constexpr bool is_complex(DType type) { return type == DType::C32 || type == DType::C64; }
constexpr bool is_double(DType type) { return type == DType::F64 || type == DType::C64; }

constexpr bool is_floating(DType type) {
    return type == DType::F16 || type == DType::F32 || type == DType::F64 || is_complex(type);
}

constexpr bool is_signed_integer(DType type) {
    return type == DType::S8 || type == DType::S16 || type == DType::S32 || type == DType::S64;
}

/// The type of one component.
constexpr DType real_type(DType type) {
    if (!is_complex(type)) return type;
    return is_double(type) ? DType::F64 : DType::F32;
}

constexpr DType complex_type(DType type) { return is_double(type) ? DType::C64 : DType::C32; }

}  // namespace flashover
