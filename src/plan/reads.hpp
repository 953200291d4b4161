// How kernels read an entry, which is all that the fusion rules look at.
#pragma once

#include "plan/program.hpp"

namespace flashover::plan {

using schedule::Affine;
using schedule::AxisSet;
using schedule::Body;

/// For each axis of an entry, its index in terms of a kernel's axes.
using Map = std::vector<Affine>;

/// Offsets along the leading axes of a kernel's domain.
using Reach = std::array<Interval, schedule::tile_rank>;

/// The surroundings in which a kernel wants a value.
struct Context {
    AxisSet loops = 0;  // the axes that vary
    AxisSet taps = 0;   // those of them that are a window's
    int copies = 1;     // how often unrolled folds repeat it
    int depth = 0;      // the stages between here and the outputs
    Reach reach{};      // the halo that those stages add up to

    bool can_tile = true;    // stages and bounds may be used
    bool can_loop = true;    // looped folds may be used
    bool is_padded = false;  // a pad reads it directly
    int pad_stage = -1;      // the zero-padded stage that it directly fills
};

struct Read {
    int kernel = 0;
    int term = 0;  // what the reader was promised; reads with the same map share it
    Map map;
    Context context;
};

/// Reads that one kernel makes at nearby offsets, so that one stage could serve them all.
struct Family {
    std::vector<Read> reads;

    /// The first read's map without its taps. Empty if no stage can serve the reads.
    Map base;

    /// How many times each element would be computed without a stage, taps aside.
    int evaluations() const;
    bool has_taps() const;

    /// How far a read lies from `base`, along each leading axis of the domain.
    std::array<Affine, schedule::tile_rank> shifts(const Read& read, const Body& body) const;
    Reach reach(const Body& body) const;
};

/// A kernel while entries are being given to it.
struct Draft {
    Body body;
    Shape shape;
    int level = 0;  // higher levels run first
    int stages = 0;
    bool is_tiled = false;

    Map identity() const;
    Context top() const { return {.loops = schedule::set_of(body.domain)}; }

    /// The place of the one leading axis of the domain that moves `position`, or -1.
    int tile_place(const Affine& position, AxisSet ignored = 0) const;
};

std::vector<Family> find_families(const std::vector<Read>& reads,
                                  const std::vector<Draft>& kernels);

AxisSet axes_of(const Map& map);

}  // namespace flashover::plan
