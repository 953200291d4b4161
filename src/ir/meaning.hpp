// What each lane-by-lane instruction computes. The interpreter and constant folding share it.
#pragma once

#include "ir/kernel.hpp"

namespace flashover::ir {

/// A value's bits in a word: signed integers are sign-extended, all else zero-extended.
uint64_t canonical(Scalar scalar, uint64_t bits);

uint64_t float_bits(Scalar scalar, double value);
double float_value(Scalar scalar, uint64_t bits);

/// One lane of `instruction`, whose first operand has the type `from`.
uint64_t compute(const Instruction& instruction, Scalar from, uint64_t a, uint64_t b, uint64_t c);

}  // namespace flashover::ir
