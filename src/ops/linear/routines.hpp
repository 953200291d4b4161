#pragma once

#include "plan/matrix_library.hpp"

namespace flashover::ops {

/// As plan::factorise(). A library would take a call for each matrix of a batch, so many small ones
/// get a task each instead, where the routine allows.
std::vector<Array> run_routine(const runtime::Factoring& job, const Array& changed,
                               const plan::Operands& inputs,
                               const SmallVector<plan::Blank>& blanks = {});

}  // namespace flashover::ops
