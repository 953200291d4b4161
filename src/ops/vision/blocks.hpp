// The stages of a search for neighbours. The training points are cut into blocks, and one pass over
// all pairs keeps only each block's least distance from each query. The k nearest points lie in the
// k nearest blocks, so only those are then ranked. Queries go in batches, which bounds the memory.
#pragma once

#include "ops/vision/neighbours.hpp"
#include "plan/evaluate.hpp"

#include <functional>

namespace flashover::ops::neighbours {

struct Search {
    Array queries, train;  // a column for each point
    int64_t count;
    Metric metric;

    /// Scratch memory stays within twice the inputs, and a copy of the points takes the rest.
    double share_for_stages = 0.75;

    int64_t depth() const { return train.extent(0); }
    int64_t points() const { return train.extent(1); }

    /// How many bytes one stage may take.
    int64_t room() const;
};

using plan::stored;

Array columns(const Array& matrix, int64_t first, int64_t count);

/// Repeats the last column, which changes no least distance.
Array with_columns(const Array& matrix, int64_t count);

/// For searches that blocks would not help.
Placed rank_all(const Search& search);

Placed search_by_differences(const Search& search);

/// For Hamming distances.
Placed search_by_bits(const Search& search);

/// For squared distances between f32 or f64 points.
Placed search_by_products(const Search& search);

/// How the pairs are laid out, on the axes: depth, point in its block, query in its panel, block
/// and panel. Each panel stays in cache while the blocks pass it.
class Blocks {
public:
    /// `chosen` blocks are to be ranked for each query. With none, a few blocks are enough.
    Blocks(const Search& search, int64_t chosen);

    bool are_worthwhile() const;
    int64_t length() const { return length_; }
    int64_t panel() const { return panel_; }

    /// With the padding, which lets a thread take four at a time.
    int64_t count() const { return round_up(count_, 4); }

    Array padded(const Array& train) const;
    Array as_blocks(const Array& padded) const;
    Array as_panels(const Array& queries) const;

    /// The `wanted` blocks with the least `minima`, as a column for each of `queries`.
    Placed nearest(const Array& minima, int64_t wanted, int64_t queries) const;

    /// The nearest points of `train` among each query's column of `blocks`.
    Placed rank(const Array& queries, const Array& train, Array blocks) const;

    Placed each_batch(const std::function<Placed(const Array& queries)>& find) const;

private:
    const Search& search_;
    int64_t chosen_, panel_, length_, count_;
};

}  // namespace flashover::ops::neighbours
