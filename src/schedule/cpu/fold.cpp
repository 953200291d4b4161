// A thread takes whole rows. For each it runs the folds phase by phase, and then the outputs.
#include "schedule/cpu/schedules.hpp"
#include "schedule/cpu/vectors.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace flashover::schedule::cpu {
namespace {

/// Below this much work, a part is not worth a thread.
constexpr int64_t least_work = 1 << 16;

struct Line {
    Vectors vectors;
    Interleave interleave;

    Line(const Body& body, const Target& target)
        : interleave(find_interleave(body, body.folded[0])) {
        const Axes terms = body.reachable();

        const int64_t length = body.extents[body.folded[0]];
        const bool is_light = body.work(terms, set_of(body.domain) | set_of(body.folded)) < 32;
        const bool is_long =
            is_light && length >= 2048 && !is_row_kernel(body) && interleave.count == 1;
        int registers = is_light ? 4 : 2;
        if (is_long && body.of_kind(terms, Term::Kind::Load).size() == 1) registers = 8;
        if (interleave.count > 1) registers = 1;
        // A short row would leave too much of itself to the scalar tail.
        Axes moving;
        for (int id : terms)
            if ((body.terms[id].depends & only(body.folded[0])) != 0) moving.push_back(id);
        vectors = choose_vectors(body, moving.empty() ? terms : moving, target, registers,
                                 std::max<int64_t>(length / 4, std::min<int64_t>(length, 8)));
        vectors.are_apart = is_long;
    }

    int64_t span() const { return interleave.count > 1 ? interleave.period() : vectors.width(); }
};

class FoldSchedule {
public:
    FoldSchedule(const Body& body, const std::vector<Slot>& slots, const Target& target)
        : body_(body), tracer_(body, slots, target, 1), builder_(tracer_.builder),
          axis_(body.folded[0]), line_(body, target), phases_(fold_phases(body)) {
        choose_kept(target);
    }

    Launch trace() {
        Axes axes = body_.domain;
        if (axes[0] == axis_) axes.erase(axes.begin());
        Shape counts;
        for (int axis : axes) counts.push_back(body_.extents[axis]);
        const int64_t rows = elements(counts);
        const int64_t each =
            body_.segments.part_axis >= 0 ? 1 : divide_up(1 << 14, body_.points(body_.folded));

        const Index length = tracer_.number(each),
                    first = multiply(builder_, builder_.group(), length);
        builder_.loop(first, builder_.least(first + length, tracer_.number(rows)),
                      [&](const Index& row) {
                          Point point = tracer_.origin();
                          const std::vector<Index> digits = tracer_.digits(row, counts);
                          for (size_t i = 0; i < axes.size(); ++i) point[axes[i]] = digits[i];
                          for (size_t phase = 0; phase < phases_.size(); ++phase)
                              run_phase(phase, point);
                          store_row(point);
                      });
        return tracer_.finish(is_row_kernel(body_) ? "row" : "fold", divide_up(rows, each));
    }

private:
    struct Kept {
        size_t phase;
        Tile tile;
    };

    /// Costly terms that a later phase needs again wait in a row of scratch memory.
    void choose_kept(const Target& target) {
        Axes stops;
        for (const Axes& phase : phases_) stops.insert(stops.end(), phase.begin(), phase.end());
        const int64_t length = std::max<int64_t>(
            4096, static_cast<int64_t>(std::bit_ceil<uint64_t>(body_.extents[axis_])));
        const AxisSet given = set_of(body_.domain) | only(axis_);
        int64_t room = target.scratch_bytes;
        std::map<int, size_t> first_use;
        for (size_t phase = 0; phase <= phases_.size() && body_.folded.size() == 1; ++phase) {
            Axes roots = phase == phases_.size() ? body_.output_terms() : Axes();
            for (int fold : phase == phases_.size() ? Axes() : phases_[phase])
                roots.insert(roots.end(), body_.terms[fold].operands.begin(),
                             body_.terms[fold].operands.end());
            Axes known = stops;
            for (const auto& used : first_use) known.push_back(used.first);
            for (int id : body_.reachable(roots, known)) {
                const Term& term = body_.terms[id];
                if ((term.depends & only(axis_)) == 0 || (term.depends & ~given) != 0) continue;
                const auto [use, is_new] = first_use.try_emplace(id, phase);
                if (is_new || kept_.contains(id) || length * size_of(term.type) > room) continue;
                Axes below = body_.reachable({id}, stops);
                below.erase(
                    std::remove_if(
                        below.begin(), below.end(),
                        [&](int other) { return (body_.terms[other].depends & only(axis_)) == 0; }),
                    below.end());
                if (body_.work(below, given) < 8) continue;
                room -= length * size_of(term.type);
                const int memory =
                    builder_.memory({ir::Memory::Kind::Scratch, ir::stored_scalar(term.type),
                                     length * ir::part_count(term.type)});
                kept_[id] = {use->second, {memory, {axis_}, {0}, {1}}};
            }
        }
    }

    void run_phase(size_t phase, const Point& point) {
        const Axes& folds = phases_[phase];
        const int count = line_.interleave.count > 1 ? 1 : line_.vectors.count;
        const Accumulators totals(tracer_, folds, count, line_.vectors.lanes),
            tail(tracer_, folds, 1, 1);
        auto step = [&](const Accumulators& into, const Block& block) {
            into.step(block);
            for (const auto& [id, kept] : kept_)
                if (kept.phase == phase)
                    tracer_.fill(id, kept.tile, block, tracer_.evaluate(id, block));
        };
        auto visit = [&](const Block& moved, const Index& begin, const Index& end,
                         const Accumulators& into) {
            const Index done =
                for_each_vectors(builder_, begin, end, line_.vectors, line_.interleave,
                                 [&](const std::vector<Index>& xs) {
                                     const Block block = spread(moved, axis_, xs);
                                     step(into, block);
                                     if (phase > 0) prefetch_next_row(block);
                                 });
            builder_.loop(done, end,
                          [&](const Index& x) { step(tail, spread(moved, axis_, {x})); });
        };
        for_each_segment(tracer_, body_.terms[folds[0]], {point}, line_.span(), totals, visit);

        for (int leader : totals.leaders()) {
            ir::State state = totals.state(leader, 0);
            for (int which = 1; which < count; ++which)
                state = totals.merged(leader, state, totals.state(leader, which));
            for (int lanes = line_.vectors.lanes / 2; lanes > 0; lanes /= 2) {
                const ir::State low = slice(state, 0, lanes);
                state = totals.merged(leader, low, slice(state, lanes, lanes));
            }
            totals.define(leader, point, totals.merged(leader, state, tail.state(leader, 0)));
        }
        for (const auto& [id, kept] : kept_)
            if (kept.phase == phase) tracer_.read_from(id, kept.tile);
    }

    static ir::State slice(ir::State state, int first, int lanes) {
        std::vector<int> pattern(lanes);
        std::iota(pattern.begin(), pattern.end(), first);
        for (ir::Element& part : state)
            part = part.each([&](Value value) {
                return lanes == 1 ? extract(value, first) : ir::shuffle(value, value, pattern);
            });
        return state;
    }

    /// Later phases work from cache, which leaves memory free for the next row.
    void prefetch_next_row(const Block& block) {
        const int rows = body_.domain[0] == axis_ ? body_.domain.back() : body_.domain[0];
        for (int id : body_.of_kind(body_.reachable(), Term::Kind::Load)) {
            const Term& load = body_.terms[id];
            if (load.position.step(axis_) != 1 || load.position.step(rows) == 0) continue;
            for (size_t i = 0; i < block.size(); ++i) {
                if (i * line_.vectors.lanes * size_of(load.type) % 64 != 0) continue;
                tracer_.prefetch({id}, spread({block[i]}, rows, {block[i][rows] + 1})[0]);
            }
        }
    }

    void store_row(const Point& point) {
        if (body_.domain[0] != axis_) return tracer_.store_outputs({point});
        const int64_t width = line_.vectors.width();
        const bool streams = body_.extents[axis_] % width == 0 &&
                             tracer_.rows_align(body_.outputs[0], width) &&
                             can_stream(body_, builder_.target(), axis_, width);
        const Index end = tracer_.extent(axis_);
        // One wide vector interleaves long chains of arithmetic, and the last steps back to fit.
        const Index lanes = Index::lane_numbers(static_cast<int>(width));
        builder_.loop(
            0, end,
            [&](const Index& x) {
                const Block block =
                    spread({point}, axis_, {builder_.least(x, end - width) + lanes});
                tracer_.store_outputs(block, streams ? ir::Access::Streaming : ir::Access::Plain);
            },
            width);
    }

    const Body& body_;
    Tracer tracer_;
    ir::Builder& builder_;
    int axis_;
    Line line_;
    std::vector<Axes> phases_;
    std::map<int, Kept> kept_;
};

}  // namespace

FoldPlan plan_fold(const Body& body, const Target& target) {
    FoldPlan plan{.segment = longest_run};
    const int64_t outputs = body.points(body.domain);
    int64_t threads = divide_up(outputs, 32);
    if (prefers_along(body, 8)) {
        plan.schedule = fold;
        const Line line(body, target);
        // A stream takes a few pages to get up to speed.
        const int64_t run = longest_run * (line.vectors.are_apart ? 4 : 1);
        plan.segment = round_up(run * line.vectors.width(), line.span());
        threads = outputs;
    } else if (suits_columns(body)) {
        return {columns, longest_run, segment_count(body, body.folded, longest_run)};
    }
    if (is_row_kernel(body)) return plan;
    const int64_t work = outputs * body.work(body.reachable(), set_of(body.domain));
    plan.parts = std::max({std::min(target.busy_threads / threads, work / (threads * least_work)),
                           divide_up(segment_count(body, body.folded, plan.segment), longest_run),
                           int64_t{1}});
    return plan;
}

Launch fold(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    return FoldSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule::cpu
