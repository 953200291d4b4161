// Masks that grow from some sure pixels through their likely neighbours, diagonal ones included.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

struct EdgeOptions {
    /// Fractions of the steepest slope in each plane. Without `high`, Otsu's method chooses it, and
    /// `low` is a fraction of that.
    double low = 0;
    std::optional<double> high;

    /// The slope is |dx| + |dy|, and not the gradient's length.
    bool adds_parts = false;
};

/// Canny's edges in each plane of axes 0 and 1, as b8.
Array find_edges(const Array& image, const EdgeOptions& options);

struct Growth {
    int64_t radius = 0;     // of the squares around the seeds that give the first estimate
    double deviations = 0;  // how far a value may lie from the mean
    int64_t rounds = 0;     // how often the region so far gives a new estimate
};

/// The b8 region of one plane that holds the seeds, whose indices are two vectors of integers.
Array grow_region(const Array& image, const Array& seed_rows, const Array& seed_columns,
                  const Growth& growth);

}  // namespace flashover::ops
