// All products of two sets of vectors, folded as they are made. The device must have matrix units.
#pragma once

#include "plan/patterns.hpp"

namespace flashover::plan {

/// Runs of products are a multiple of this long.
constexpr int64_t product_run = 32;

/// Columns of u32 words, padded with zeros to a length that matrix units take.
Array as_factors(const Array& words);

/// Folds the products of each column of `left` with each `length` columns of `right`, into
/// [left's columns, runs]. If `type` is s32 a word is 32 bits, and if f32 it is two f16. The
/// reducer has one state, and takes the product and then `operands`, which broadcast to
/// [left's columns, right's columns]. It launches at once.
Array fold_products(const ir::Reducer& reducer, DType type, const Array& left, const Array& right,
                    int64_t length, const Operands& operands);

}  // namespace flashover::plan
