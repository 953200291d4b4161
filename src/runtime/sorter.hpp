// A device's own way to sort rows of unsigned words. Operations turn every other sort into that.
#pragma once

#include "base/dtype.hpp"

namespace flashover::runtime {

/// Dense rows, each to be put in ascending order.
struct Sorting {
    /// u32 or u64; or f32, with -0 before +0 and every NaN last.
    DType type = DType::U32;
    int64_t length = 0, rows = 0;

    /// Bits from `high_bit` up are zero. Those below `low_bit` already ascend along a row, so a
    /// stable sort may pass over them.
    int low_bit = 0, high_bit = 0;
};

/// Words in the order that Sorting gives to f32, and that of ops/sort/keys.cpp.
struct FloatOrder {
    /// In the order of their bits, half of the NaNs come first. Subtracting wraps them to the end.
    static constexpr uint32_t sign = 0x80000000, nans_of_each_sign = 0x007fffff;

    static constexpr uint32_t key_of(uint32_t bits) {
        return (bits ^ ((bits & sign) != 0 ? ~0U : sign)) - nans_of_each_sign;
    }
    static constexpr uint32_t bits_of(uint32_t key) {
        key += nans_of_each_sign;
        return key ^ ((key & sign) != 0 ? sign : ~0U);
    }
};

class Sorter {
public:
    virtual ~Sorter() = default;

    /// Whether it can do this, and sooner than generated kernels would.
    virtual bool suits(const Sorting& sorting) = 0;

    /// Reads the buffer `from`, starting at the element `offset`, and fills the buffer `to`.
    virtual void sort(const Sorting& sorting, const void* from, int64_t offset, void* to) = 0;
};

}  // namespace flashover::runtime
