// The handles of arrays, dense and sparse.
#pragma once

#include "graph/array.hpp"

#include <af/defines.h>

namespace flashover::ops {
class Sparse;
}

namespace flashover::api {

af_array make_handle(Array array);
af_array make_handle(const ops::Sparse& matrix);

/// A second handle to the same value, dense or sparse.
af_array retain(af_array handle);
void release(af_array handle);

// Each reference lasts until the handle is released.

/// Refuses a sparse array, so that no function can take one for dense.
Array& get(af_array handle);

/// The array, or zeros in place of a sparse one: for its shape, type and device alone.
const Array& outline(af_array handle);

/// Null if the array is dense.
const ops::Sparse* find_sparse(af_array handle);

/// Gives a sparse handle another value.
void replace(af_array handle, const ops::Sparse& matrix);

}  // namespace flashover::api
