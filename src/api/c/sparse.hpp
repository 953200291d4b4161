// What the functions that are shared with dense arrays do with sparse ones.
#pragma once

#include "api/c/boundary.hpp"

namespace flashover::api {

inline bool has_sparse(af_array first, af_array second) {
    return find_sparse(first) != nullptr || find_sparse(second) != nullptr;
}

/// The array itself if it is dense.
Array as_dense(af_array x);

// In the rest, at least one operand is sparse.

enum class Arithmetic { Add, Subtract, Multiply, Divide };

af_array combine_sparse(Arithmetic how, af_array first, af_array second);
af_array multiply_sparse(af_array left, af_array right, af_mat_prop left_use,
                         af_mat_prop right_use);
af_array cast_sparse(af_array x, DType type);
af_array copy_sparse(af_array x);

/// The format stays what it was.
ops::Sparse transpose_sparse(af_array x, bool conjugates);

}  // namespace flashover::api
