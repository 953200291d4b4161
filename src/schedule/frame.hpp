// A kernel's parameters. Sizes become arguments and only their class (0, 1, small, a multiple of
// four) is compiled in, so that one kernel serves many shapes.
#pragma once

#include "ir/builder.hpp"
#include "schedule/schedule.hpp"

#include <map>

namespace flashover::schedule {

using ir::Index;
using ir::Value;

/// One index for each of a body's axes.
using Point = std::vector<Index>;

class Frame {
public:
    Frame(const Body& body, const std::vector<Slot>& slots, const Target& target, int threads);

    const Body& body;
    ir::Builder builder;

    Index number(int64_t value);

    /// An argument that is known to be a multiple of `factor`.
    Index multiple(int64_t value, int64_t factor) { return number(value / factor) * factor; }
    Index extent(int axis);

    Point origin() const { return Point(body.extents.size()); }
    Index at(const Affine& position, const Point& point);
    Index address(int slot, const Affine& position, const Point& point);
    /// Whether every row of an output starts at a multiple of `width`.
    bool rows_align(const Output& output, int64_t width) const;

    bool is_shadow(int slot) const { return slots_[slot].is_shadow; }
    int memory(int slot, ir::Memory::Kind kind);
    ir::Element constant(int slot, DType type);

    /// The digits of `flat`, fastest first. The last is not reduced.
    std::vector<Index> digits(Index flat, const Shape& counts);

    Launch finish(const char* pattern, int64_t groups);

private:
    Value argument(ir::Scalar scalar, Binding binding);
    Index stride(int axis, int64_t step);
    Index steps(const Affine& position, const Point& point);
    Index narrow_steps(const Affine& position, const Point& point);

    /// Arguments with the same key are one argument.
    Index shared(std::array<int64_t, 3> key, Binding binding);

    const std::vector<Slot>& slots_;
    AxisSet fixed_ = 0;  // axes whose extents are compiled in
    AxisSet gathered_ = 0;
    std::vector<Binding> buffers_, arguments_;
    std::map<int, int> memories_;
    std::map<int, ir::Element> constants_;
    std::map<std::array<int64_t, 3>, Index> shared_;
};

}  // namespace flashover::schedule
