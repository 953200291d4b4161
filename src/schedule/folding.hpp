// What the fold schedules of every target share.
//
// A fold is cut into segments along its first axis. Each segment starts from fresh accumulators,
// and parts of many segments meet in a later launch, so rounding error stays near that of a tree.
#pragma once

#include "schedule/tracer.hpp"

namespace flashover::schedule {

struct FoldPlan {
    /// The schedule that will run it, if that is not the map schedule.
    Launch (*schedule)(const Body&, const std::vector<Slot>&, const Target&) = nullptr;
    int64_t segment = 0;
    int64_t parts = 1;
};

/// How many steps one accumulator takes in a segment, and how many segments a part takes.
constexpr int64_t longest_run = 256;

/// The shared folds, in groups that each need only the groups before.
std::vector<Axes> fold_phases(const Body& body);

/// Whether a row's folds are needed again within the row, which must then stay in one place.
bool is_row_kernel(const Body& body);

/// Whether memory is contiguous along the folded axis, or there are too few outputs to do
/// otherwise.
bool prefers_along(const Body& body, int64_t enough_outputs);

/// Whether the shared folds combine something that varies only across the domain's first axis with
/// something that varies only across its second, as a matrix product does.
bool shares_across_rows(const Body& body);

int64_t segment_count(const Body& body, const Axes& axes, int64_t length);

/// Digits of a coordinate that are worth computing together: `count` points, `stride` apart.
struct Interleave {
    int64_t stride = 0;
    int count = 1;

    int64_t period() const { return stride * count; }
};

Interleave find_interleave(const Body& body, int axis);

/// The running states of sibling folds, `count` of each.
class Accumulators {
public:
    Accumulators(Tracer& tracer, const Axes& folds, int count, int lanes);

    /// Point i goes to state i % count, and only if `wanted[i]`, where that is given.
    void step(const Block& block, const std::vector<Value>& wanted = {}) const;
    void merge(const Accumulators& other) const;
    Accumulators fresh() const { return {*tracer_, folds_, count_, lanes_}; }

    /// A fold for each distinct state; folds that differ only in the part they give share one.
    const Axes& leaders() const { return leaders_; }
    ir::State state(int leader, int which) const;
    void set(int leader, int which, const ir::State& state) const;
    ir::State merged(int leader, const ir::State& a, const ir::State& b) const;

    /// Tells the tracer the value at `point` of every fold that `leader` stands for.
    void define(int leader, const Point& point, const ir::State& state) const;

private:
    Tracer* tracer_;
    Axes folds_, leaders_;
    int count_, lanes_;
    std::map<int, std::vector<std::vector<Variable>>> variables_;
};

/// Gets the block moved to the segment, the range along the first axis, and where to accumulate.
using SegmentVisitor =
    std::function<void(const Block&, const Index& begin, const Index& end, const Accumulators&)>;

/// Visits the segments of `fold` that belong to the part that `block` is in. The kernel may
/// learn that segments begin at multiples of `alignment`.
void for_each_segment(Tracer& tracer, const Term& fold, const Block& block, int64_t alignment,
                      const Accumulators& totals, const SegmentVisitor& visit);

/// Computes a fold, and its siblings, in the thread that wants it.
Values fold_serially(Tracer& tracer, int id, const Block& block);

}  // namespace flashover::schedule
