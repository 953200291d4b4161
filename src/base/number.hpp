// One element on the host.
#pragma once

#include "base/dtype.hpp"

#include <complex>

namespace flashover {

class Number {
public:
    Number() = default;

    /// Converts by the rules of an array cast, except that b8 is just a byte.
    Number(DType type, std::complex<double> value);

    /// Keeps all 64 bits, which a double cannot.
    static Number integer(DType type, int64_t value);
    static Number read(DType type, const void* element);

    DType type() const { return type_; }
    std::complex<double> value() const;

    /// The stored bits of the real (0) or imaginary (1) part.
    uint64_t bits(int part) const { return bits_[part]; }

private:
    DType type_ = DType::F32;
    std::array<uint64_t, 2> bits_{};
};

float half_to_float(uint16_t bits);
uint16_t float_to_half(float value);

}  // namespace flashover
