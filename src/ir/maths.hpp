// Mathematical functions of floating-point values.
#pragma once

#include "ir/value.hpp"

namespace flashover::ir {

Value call(Maths function, Value x);
Value call(Maths function, Value x, Value y);

inline Value absolute(Value x) { return call(Maths::Absolute, x); }
Value sign_bit(Value x);
Value copy_sign(Value magnitude, Value sign);

}  // namespace flashover::ir
