// Element-wise operations. Operands broadcast, and have one type unless a function says otherwise:
// promotion belongs to each front end.
#pragma once

#include "graph/array.hpp"
#include "plan/patterns.hpp"

namespace flashover::ops {

/// `function` over the shape that the operands broadcast to.
Array combine(const ir::Function& function, DType type, const plan::Operands& operands);

Array zeros(runtime::Device& device, DType type, const Shape& shape);

/// A single value of the array's type, on its device. The second keeps all 64 bits of an integer.
Array like(const Array& array, double value);
Array integer_like(const Array& array, int64_t value);

Array cast(const Array& x, DType type);

/// The type in which to compute: f16 becomes f32.
Array widened(const Array& x);

// arithmetic.cpp
Array add(const Array& a, const Array& b);
Array subtract(const Array& a, const Array& b);
Array multiply(const Array& a, const Array& b);
Array divide(const Array& a, const Array& b);
Array modulo(const Array& a, const Array& b);
Array remainder(const Array& a, const Array& b);  // IEEE's for floats
Array power(const Array& base, const Array& exponent);
Array minimum(const Array& a, const Array& b);  // a NaN gives way to a number
Array maximum(const Array& a, const Array& b);

// logic.cpp
Array less(const Array& a, const Array& b);
Array less_equal(const Array& a, const Array& b);
Array equal(const Array& a, const Array& b);
Array not_equal(const Array& a, const Array& b);
Array logical_and(const Array& a, const Array& b);  // any types
Array logical_or(const Array& a, const Array& b);
Array logical_not(const Array& x);
Array bitwise_and(const Array& a, const Array& b);
Array bitwise_or(const Array& a, const Array& b);
Array bitwise_xor(const Array& a, const Array& b);
Array bitwise_not(const Array& x);
Array shift_left(const Array& x, const Array& by);  // a count out of range shifts everything out
Array shift_right(const Array& x, const Array& by);
Array is_nan(const Array& x);
Array is_infinite(const Array& x);
Array select(const Array& condition, const Array& then, const Array& otherwise);

// functions.cpp, on floating types
Array call(ir::Maths function, const Array& x);
Array call(ir::Maths function, const Array& x, const Array& y);
Array absolute(const Array& x);
Array round_away(const Array& x);
Array sign_bit(const Array& x);
Array sigmoid(const Array& x);
Array make_complex(const Array& real, const Array& imaginary);
Array real_part(const Array& x);
Array imaginary_part(const Array& x);
Array conjugate(const Array& x);

void require_real(const Array& x);

}  // namespace flashover::ops
