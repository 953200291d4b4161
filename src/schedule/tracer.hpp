// Writes the instructions for a body's terms at the points that a schedule names. It takes a block
// of points at a time, so that neighbours share loads and loops.
#pragma once

#include "schedule/access.hpp"
#include "schedule/frame.hpp"

#include <boost/container_hash/hash.hpp>

namespace flashover::schedule {

using ir::Variable;

using Block = std::vector<Point>;

/// Each point of `block` at each of `positions` along `axis`; the block's own order is fastest.
Block spread(const Block& block, int axis, const std::vector<Index>& positions);

/// `count` positions from `first`, `step` apart.
std::vector<Index> positions(const Index& first, int64_t count, int64_t step = 1);

/// How many lanes a value has at `point`, if it depends on `axes`.
int lanes_of(const Point& point, AxisSet axes);

/// Scratch memory that holds a term's values near a corner.
struct Tile {
    int memory = 0;
    Axes axes;
    std::vector<Index> corner;
    Shape strides;
};

/// What to do about a term's bounds. Unless they hold, points have one lane.
enum class Bounds {
    Hold,    // the schedule promises it
    Branch,  // compute only the side that applies
    Clamp,   // compute both sides, moving the point inside; it must read no stage
};

class Tracer : public Frame {
public:
    using Frame::Frame;

    Bounds bounds = Bounds::Hold;

    Values evaluate(int term, const Block& block);
    void store_outputs(const Block& block, ir::Access access = ir::Access::Plain);

    /// Hints that the loads among `terms` will soon happen at `point`.
    void prefetch(const Axes& terms, const Point& point);

    /// Gives a term's value, for as long as the current block of code is open.
    void define(int term, const Point& point, const ir::Element& value);

    void fill(int term, const Tile& tile, const Block& block, const Values& values);

    /// From now on, evaluating the term reads the tile.
    void read_from(int term, Tile tile) { tiles_[term] = std::move(tile); }

private:
    using Key = std::vector<int64_t>;

    Key key(int term, const Point& point) const;
    bool is_known(const Key& key) const;
    Values compute(int id, const Block& block);
    Values apply(const Term& term, const Block& block);
    Values gather(const Term& term, Block block);
    ir::Element coordinate(const Term& term, const Point& point);
    ir::Element inside(const Term& term, const Point& point);
    Point extend(const Term& term, Point point);
    Place place_of(int term, const Tile& tile) const;
    static std::vector<Index> addresses(const Tile& tile, const Block& block);

    /// A value holds only inside the block that found it, whose conditions it may rest on.
    struct Known {
        ir::Element value;
        int block = 0;
    };

    std::unordered_map<Key, Known, boost::hash<Key>> known_;
    std::map<int, Tile> tiles_;
};

}  // namespace flashover::schedule
