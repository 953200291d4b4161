#include "schedule/schedule.hpp"

#include "schedule/cpu/schedules.hpp"
#include "schedule/folding.hpp"
#include "schedule/gpu/schedules.hpp"
#include "schedule/routines.hpp"
#include "schedule/unroll.hpp"

namespace flashover::schedule {
namespace {

/// Makes `body` store each part's state, and returns the body that merges the parts.
Body split(Body& body, int64_t parts, std::vector<Slot>& slots) {
    Body merging = body;
    const int merged_axis = merging.add_axis(parts);
    merging.folded = {merged_axis};
    merging.segments = {};

    Affine position;
    int64_t length = 1;
    for (int axis : body.domain) {
        position.add(Affine::along(axis), body.extents[axis] > 1 ? length : 0);
        length *= body.extents[axis];
    }
    position.add(Affine::along(merged_axis), length);

    const Axes folds = fold_phases(body).front();
    body.segments.part_axis = body.add_axis(parts);
    if (length == 1) body.domain.clear();
    body.domain.push_back(body.segments.part_axis);
    body.outputs.clear();
    for (int id : folds) {
        Term fold = body.terms[id];
        Axes states;
        for (fold.result = 0; fold.result < fold.reducer->states; ++fold.result) {
            fold.type = body.terms[fold.operands[fold.result]].type;
            const int slot = count_of(slots);
            slots.push_back(Slot::temporary(fold.type, length * parts));
            body.outputs.push_back({body.add(fold), slot, position});
            states.push_back(merging.add({.type = fold.type, .slot = slot, .position = position}));
        }
        Term& merge = merging.terms[id];
        merge.operands = states;
        merge.axes = merging.folded;
        merge.reducer = &fold.reducer->merger();
    }
    tidy(body);
    return merging;
}

}  // namespace

bool Launch::fits(const Target& target) const {
    int64_t bytes = int64_t{8} * kernel.buffer_count();
    for (ir::Scalar scalar : kernel.arguments) bytes = round_up(bytes + 1, size_of(scalar));
    return bytes <= target.argument_bytes && kernel.scratch_bytes() <= target.scratch_bytes;
}

std::vector<Launch> lower(Body body, std::vector<Slot>& slots, const Target& target) {
    const bool is_gpu = target.has_thread_groups;
    if (!is_gpu) cpu::split_periods(body);
    tidy(body);
    if (!body.ports.empty()) return {lower_routine(body, slots, target)};
    unroll_short_axis(body);
    if (is_gpu && body.folded.empty()) {
        if (std::vector<Launch> both = gpu::strips(body, slots, target); !both.empty()) return both;
    }
    std::optional<Body> merging;
    FoldPlan plan;
    if (!body.folded.empty()) {
        plan = is_gpu ? gpu::plan_fold(body, target) : cpu::plan_fold(body, target);
        const int64_t total = segment_count(body, body.folded, plan.segment);
        body.segments = {plan.segment, divide_up(total, plan.parts)};
        const int64_t parts = divide_up(total, body.segments.per_part);
        if (parts > 1) merging = split(body, parts, slots);
    }
    std::vector<Launch> launches;
    if (plan.schedule != nullptr)
        launches.push_back(plan.schedule(body, slots, target));
    else
        launches.push_back(is_gpu ? gpu::map(body, slots, target) : cpu::map(body, slots, target));
    if (merging) {
        for (Launch& launch : lower(std::move(*merging), slots, target))
            launches.push_back(std::move(launch));
    }
    return launches;
}

}  // namespace flashover::schedule
