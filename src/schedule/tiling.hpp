// What the tile schedules of every target share. A group takes one tile of the domain, computes
// each stage over that tile and its halo into scratch memory, and then computes the outputs.
#pragma once

#include "schedule/tracer.hpp"

namespace flashover::schedule {

using Extents = std::array<int64_t, tile_rank>;
using Region = std::array<Interval, tile_rank>;

/// One sweep over a tile.
struct Pass {
    Axes stages;  // what it fills; none for the last pass, which stores the outputs
    Axes terms;   // what it computes or reads
    Region halo;
    Region bounds;    // where its stages exist
    Region interior;  // where no bound inside it fails

    /// The offsets at which it reads each stage.
    std::map<int, Region> reads;

    /// The widest spread of offsets at which it reads one stage, and its largest window.
    Extents reach{};
    Extents taps{1, 1, 1};

    /// How many points one thread computes together. The schedule chooses it.
    Extents block{1, 1, 1};
};

struct Range {
    Index begin = 0;
    Index end = 1;
};

using Box = std::array<Range, tile_rank>;

std::vector<Pass> find_passes(const Body& body);

Extents widest_halo(const std::vector<Pass>& passes);

/// The domain's first axes, padded with extents of 1.
Extents tile_extents(const Body& body);

/// Whether the body has stages or bounds, which fix its leading axes.
bool is_tiled(const Body& body);

/// Moves an axis of the domain to `place`.
void move_axis(Body& body, int axis, int place);

/// Loads that stride along the domain's first axis but are contiguous along another, which this
/// makes the second.
Axes prepare_transpose(Body& body);

/// Where stages live. A stage reuses the memory of one that no later pass reads.
class Arena {
public:
    /// `pitch` gives the length of a row that must hold some elements of some type.
    using Pitch = std::function<int64_t(int64_t length, DType type)>;
    Arena(const Body& body, const std::vector<Pass>& passes, const Extents& size,
          const Pitch& pitch);

    int64_t bytes() const;

    /// Declares the memories, and returns each stage's tile.
    std::map<int, Tile> declare(Tracer& tracer, const Box& tile) const;

private:
    struct Home {
        size_t memory;
        Region halo;
        Shape strides;
    };

    std::vector<ir::Memory> memories_;
    std::map<int, Home> homes_;
};

/// The part of the domain that this group computes.
class Group {
public:
    /// With `is_fixed`, the size is compiled in; otherwise only that it is a multiple of
    /// `alignment`. No group takes a `hole`, which is whole tiles of the first two axes, and starts
    /// after the first tile of a row.
    Group(Tracer& tracer, const Extents& size, bool is_fixed, int64_t alignment = 1,
          const std::optional<Region>& hole = {});

    int64_t count() const { return count_; }
    const Box& tile() const { return tile_; }

    Box region(const Pass& pass) const;
    Box clip(Box box, const Region& to) const;

    /// The points of a block of `shape`, with `lanes` of the first axis in each.
    Block block(const std::array<Index, tile_rank>& corner, const Extents& shape,
                int lanes = 1) const;

    /// The same place in the tile that the next group takes.
    Point in_next_tile(Point point) const;

private:
    Tracer& tracer_;
    std::array<Index, tile_rank> next_;
    Point origin_;
    Box tile_;
    int64_t count_;
};

/// Computes a pass at a block of points.
void run_pass(Tracer& tracer, const Pass& pass, const std::map<int, Tile>& tiles,
              const Block& block, ir::Access access = ir::Access::Plain);

}  // namespace flashover::schedule
