#pragma once

#include <cstdint>

namespace flashover {

/// What a read past the edge of `a b c` sees.
enum class Border : uint8_t {
    Zero,    // 0 0 | a b c
    Clamp,   // a a | a b c
    Mirror,  // c b | a b c
};

}  // namespace flashover
