// Arithmetic on single elements, for the bodies of operations. Operands have one type.
#pragma once

#include "ir/element.hpp"
#include "ir/maths.hpp"

namespace flashover::ops::scalar {

using ir::Element;
using ir::Value;

Element add(const Element& a, const Element& b);
Element subtract(const Element& a, const Element& b);
Element multiply(const Element& a, const Element& b);

/// `a * b + c`, with as few roundings as the target allows.
Element multiply_add(const Element& a, const Element& b, const Element& c);

/// An integer quotient truncates. Dividing by zero gives zero, and an overflow wraps.
Element divide(const Element& a, const Element& b);

/// What is left by a truncating division; zero for an integer divisor of zero.
Element modulo(const Element& a, const Element& b);

Element power(const Element& base, const Element& exponent);

/// What elements are ordered by: a complex number's magnitude, else the value itself.
Value rank_of(const Element& x);
Value are_equal(const Element& a, const Element& b);

/// One of the functions that has_complex_form() accepts.
Element complex_call(ir::Maths function, const Element& z);
bool has_complex_form(ir::Maths function);

}  // namespace flashover::ops::scalar
