// Element-wise operations of IEEE 754 and the Python Array API that ArrayFire lacks, or defines
// otherwise. Operands broadcast, and have one type.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

Array negate(const Array& x);

/// As absolute(), but of integers too.
Array magnitude(const Array& x);

/// -1, 0, 1 or NaN; of a complex number, its direction.
Array sign(const Array& x);

/// Of real types. The quotient rounds down, so what is left has the divisor's sign. An integer
/// divisor of zero gives zero.
Array floored_quotient(const Array& a, const Array& b);
Array floored_modulo(const Array& a, const Array& b);

/// Of real types. NaN spreads.
Array strict_minimum(const Array& a, const Array& b);
Array strict_maximum(const Array& a, const Array& b);

// Of real floating types.
Array copy_sign(const Array& size, const Array& sign);
Array next_after(const Array& from, const Array& towards);
Array log_add_exp(const Array& a, const Array& b);

// Of any floating type.
Array round_to_even(const Array& x);
Array exp_minus_one(const Array& x);
Array log_one_plus(const Array& x);
Array log_two(const Array& x);
Array log_ten(const Array& x);

}  // namespace flashover::ops
