#include "schedule/window.hpp"

#include "schedule/folding.hpp"

#include <algorithm>

namespace flashover::schedule {
namespace {

/// How many taps of each axis are written out. The rest of the window is loops.
Shape choose_chunks(const Shape& taps, const Target& target) {
    const int64_t total = elements(taps);
    if (total <= unrolled_fold) return taps;
    if (target.has_thread_groups && has_small_plane(taps[0], extent(taps, 1))) {
        Shape plane = taps;
        plane.resize(2, 1);
        plane.resize(taps.size(), 1);
        return plane;
    }
    Shape chunks(taps.size(), 1);
    const bool is_line = std::ranges::find(taps, total) != taps.end();
    // A block's rows share samples, so the later axes gain most from being written out.
    int64_t room = is_line ? 80 : 32;
    for (size_t axis = is_line ? 0 : 1; axis < taps.size(); ++axis) {
        chunks[axis] = taps[axis] <= room ? taps[axis] : std::min<int64_t>(room, 32);
        room /= chunks[axis];
    }
    return chunks;
}

class Window {
public:
    Window(Tracer& tracer, int id, const Block& block, const Accumulators& sums)
        : tracer_(tracer), term_(tracer.body.terms[id]), id_(id), block_(block), sums_(sums) {
        for (int axis : term_.axes) taps_.push_back(tracer.body.extents[axis]);
        const Target& target = tracer.builder.target();
        chunks_ = choose_chunks(taps_, target);
        firsts_.resize(taps_.size());
        lengths_ = chunks_;
        if (!target.has_thread_groups)
            phases_ = target.vector_bytes / size_of(ir::working_scalar(term_.type));
    }

    void run(int axis) {
        if (axis < 0) return run_chunk();
        const int64_t whole = taps_[axis] / chunks_[axis], rest = taps_[axis] % chunks_[axis];
        auto run_from = [&](const Index& first, int64_t length) {
            firsts_[axis] = first;
            lengths_[axis] = length;
            run(axis - 1);
        };
        tracer_.builder.loop(
            0, whole, [&](const Index& chunk) { run_from(chunk * chunks_[axis], chunks_[axis]); });
        if (rest > 0) run_from(whole * chunks_[axis], rest);
    }

private:
    struct Step {
        Shape order;
        int output;
        Point point;
    };

    /// How far an output lies from the block's first, along the axis that a tap slides on.
    int64_t distance(int output, int tap_axis) const {
        const Term& source = tracer_.body.terms[term_.operands[0]];
        for (size_t i = 0; i < source.shifts.size(); ++i) {
            if (source.shifts[i].step(tap_axis) != 1) continue;
            return block_[output][source.axes[i]].constant() - block_[0][source.axes[i]].constant();
        }
        return 0;
    }

    void run_chunk() {
        std::vector<Step> steps;
        for (int64_t flat = 0; flat < elements(lengths_); ++flat) {
            for (int output = 0; output < count_of(block_); ++output) {
                Step& step = steps.emplace_back(Shape(taps_.size() + 1), output, block_[output]);
                for (int64_t axis = 0, rest = flat; axis < count_of(taps_);
                     rest /= lengths_[axis++]) {
                    const int64_t tap = rest % lengths_[axis];
                    step.point[term_.axes[axis]] = firsts_[axis] + tap;
                    // Taps a whole vector apart read what a neighbouring vector of outputs reads.
                    if (axis == 0) step.order[0] = tap % phases_;
                    step.order[taps_.size() - axis] = tap + distance(output, term_.axes[axis]);
                }
            }
        }
        std::ranges::stable_sort(steps,
                                 [](const Step& a, const Step& b) { return a.order < b.order; });

        // Asked for together, a thread's weights arrive four at a time.
        if (tracer_.builder.target().has_thread_groups) {
            Block points;
            for (const Step& step : steps)
                if (step.output == 0) points.push_back(step.point);
            tracer_.evaluate(term_.operands.back(), points);
        }
        std::vector<ir::State> states;
        for (int output = 0; output < count_of(block_); ++output)
            states.push_back(sums_.state(id_, output));
        for (const Step& step : steps) {
            Values operands;
            for (int operand : term_.operands)
                operands.push_back(tracer_.evaluate(operand, {step.point})[0]);
            states[step.output] = term_.reducer->step(states[step.output], operands);
        }
        for (int output = 0; output < count_of(block_); ++output)
            sums_.set(id_, output, states[output]);
    }

    Tracer& tracer_;
    const Term& term_;
    int id_;
    const Block& block_;
    const Accumulators& sums_;
    Shape taps_, chunks_, lengths_;
    std::vector<Index> firsts_;
    int phases_ = 1;
};

}  // namespace

Values slide_window(Tracer& tracer, int id, const Block& block) {
    const Term& term = tracer.body.terms[id];
    const Accumulators sums(tracer, {id}, count_of(block), lanes_of(block[0], term.depends));
    Window(tracer, id, block, sums).run(count_of(term.axes) - 1);
    Values values;
    for (int output = 0; output < count_of(block); ++output)
        values.push_back(sums.state(id, output)[term.result]);
    return values;
}

}  // namespace flashover::schedule
