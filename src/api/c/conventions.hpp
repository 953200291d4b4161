// ArrayFire's conventions for shapes, types and enumerations.
#pragma once

#include "graph/array.hpp"

#include <af/defines.h>

namespace flashover::api {

/// Every array behind a handle has four axes. No axes at all means an empty array.
constexpr int rank = 4;
Shape to_shape(unsigned count, const dim_t* dims);
DType to_type(af_dtype type);

/// Refuses a value outside an enumeration that runs from 0 to `last`.
void check_choice(int choice, int last, const char* what);

Array with_four_axes(const Array& x);
Array as_column(const Array& x);

/// Most functions give every empty result one shape.
Array tidy_empty(Array result);

/// ArrayFire's rank: up to the last axis longer than 1.
int used_axes(const Array& x);
bool is_vector(const Array& x);

/// The type in which ArrayFire combines two others.
DType promote(DType a, DType b);

/// Refuses to drop the imaginary parts of `x` by making it `type`.
void require_no_loss(const Array& x, DType type);

/// Integers as f32.
Array floating(const Array& x);

}  // namespace flashover::api
