// Picks the widest loads and stores that a block of addresses allows.
#pragma once

#include "ir/builder.hpp"
#include "ir/element.hpp"

namespace flashover::schedule {

using Values = std::vector<ir::Element>;

struct Place {
    int memory = 0;
    DType type = DType::F32;

    /// Whether a load may also fetch the neighbours of what it was asked for.
    bool is_padded = false;
};

Values load(ir::Builder& builder, const Place& place, const std::vector<ir::Index>& addresses);

void store(ir::Builder& builder, const Place& place, const std::vector<ir::Index>& addresses,
           const Values& values, ir::Access access);

}  // namespace flashover::schedule
