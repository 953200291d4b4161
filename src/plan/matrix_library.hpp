// Hands matrix products and factorisations to the device's vendor library.
#pragma once

#include "plan/patterns.hpp"
#include "runtime/linear_algebra.hpp"

namespace flashover::plan {

bool is_lazy(const Array& array);

/// How many matrices lie along the axes past the second.
int64_t batch_count(const Array& array);

/// The shape of a `rows` by `columns` matrix for each matrix of `array`.
Shape batched(const Array& array, int64_t rows, int64_t columns = 1);

/// Whether the device's library takes this type and these sizes.
bool suits_matrix_library(const Array& left, const Array& right);

/// Launches at once. Axes past the second are batches, and are the same in both.
Array multiply_by_library(const Array& left, const Array& right);

/// A result for each matrix, which a routine fills in.
struct Blank {
    DType type;
    int64_t rows, columns = 1;
};

/// Launches the job's routine on a copy of `changed`, then `inputs` with the same batches, then
/// `blanks`. Returns that copy, the blanks and the statuses: all zero if `changed` is empty.
std::vector<Array> factorise(runtime::Factoring job, const Array& changed, const Operands& inputs,
                             SmallVector<Blank> blanks = {});

}  // namespace flashover::plan
