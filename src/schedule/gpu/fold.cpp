// A team of threads takes each row. It runs the folds phase by phase, and then the outputs.
#include "schedule/gpu/schedules.hpp"

#include <bit>

namespace flashover::schedule::gpu {
namespace {

/// How a team covers a row: each thread takes `count` runs of `width` adjacent elements at a time.
struct Team {
    int threads = 1;
    int width = 1;
    int count = 1;

    /// One round covers the row, so what a phase loads or computes stays in registers for the next.
    bool holds_row = false;

    Team(const Body& body, const Target& target) {
        const int axis = body.folded[0];
        const Axes terms = body.reachable();
        if (const Interleave interleave = find_interleave(body, axis); interleave.count > 1) {
            threads = target.group_threads;
            count = interleave.count;
            return;
        }
        const int64_t length = body.extents[axis];
        const int64_t work = body.work(terms, set_of(body.domain) | set_of(body.folded));
        const int each = work > 256 ? 1 : (length >= 8192 ? 16 : 8);
        threads = static_cast<int>(std::min<uint64_t>(
            std::bit_floor<uint64_t>(divide_up(length, each)), target.group_threads));
        // A subgroup needs no barriers, and is enough when there are rows for all.
        const int64_t rows = body.points(set_of(body.domain) & ~only(axis));
        if (target.subgroup_threads > 0 && length <= 1024 &&
            rows * target.subgroup_threads >= target.busy_threads)
            threads = std::min(threads, target.subgroup_threads);
        if (each > 1 && moves_in_quads(body, terms, axis, true)) width = 4;
        count = each / width;
        holds_row = is_row_kernel(body) && each > 1 && length <= int64_t{threads} * 32;
        if (!holds_row) return;
        if (length % width != 0) width = 1;
        count = static_cast<int>(divide_up(length, int64_t{threads} * width));
    }

    int64_t span() const { return int64_t{threads} * width * count; }
};

class FoldSchedule {
public:
    FoldSchedule(const Body& body, const std::vector<Slot>& slots, const Target& target)
        : body_(body), target_(target), team_(body, target), axis_(body.folded[0]),
          tracer_(body, slots, target, target.group_threads), builder_(tracer_.builder) {}

    Launch trace() {
        Axes axes = body_.domain;
        if (axes[0] == axis_) axes.erase(axes.begin());
        Shape counts;
        for (int axis : axes) counts.push_back(body_.extents[axis]);
        const int teams = target_.group_threads / team_.threads;
        const auto [team, member] = builder_.thread().divide(builder_, team_.threads);
        member_ = member;

        // Teams past the end repeat the last row, because they too must reach the barriers.
        const Index wanted = builder_.group() * teams + team;
        const Index row =
            teams == 1 ? wanted : builder_.least(wanted, tracer_.number(elements(counts) - 1));
        Point point = tracer_.origin();
        const std::vector<Index> digits = tracer_.digits(row, counts);
        for (size_t i = 0; i < axes.size(); ++i) point[axes[i]] = digits[i];

        for (const Axes& folds : fold_phases(body_)) run_phase(folds, point);
        builder_.when(builder_.at_most(wanted, row), [&] { store_row(point); });
        return tracer_.finish(is_row_kernel(body_) ? "row" : "fold",
                              divide_up(elements(counts), teams));
    }

private:
    /// Visits the team's whole rounds from `begin`, and returns where they end.
    Index for_each_round(const Index& begin, const Index& end,
                         const std::function<void(const std::vector<Index>&)>& visit) {
        const Index rounds = (end - begin).divide(builder_, team_.span()).first;
        builder_.loop(0, rounds, [&](const Index& round) {
            std::vector<Index> xs;
            const Index first = begin + round * team_.span() + member_ * team_.width;
            for (const Index& run :
                 positions(first, team_.count, int64_t{team_.threads} * team_.width))
                for (const Index& x : positions(run, team_.width)) xs.push_back(x);
            visit(xs);
        });
        return begin + rounds * team_.span();
    }

    bool has_tail() const {
        return body_.extents[axis_] % team_.span() != 0 ||
               body_.segments.length % team_.span() != 0;
    }

    /// This thread's runs of `width` in a round that may pass `end`. A run past the end repeats the
    /// last one rather than branch, so that all the loads overlap.
    std::vector<std::pair<Value, std::vector<Index>>> runs_within(const Index& begin,
                                                                  const Index& end, int width) {
        std::vector<std::pair<Value, std::vector<Index>>> runs;
        const Index count = (end - begin).divide(builder_, width).first;
        const int total = team_.width * team_.count / width;
        for (const Index& run : positions(member_, total, team_.threads)) {
            const bool may_pass = has_tail() && (!team_.holds_row || count_of(runs) == total - 1);
            const Index first = begin + (may_pass ? builder_.least(run, count - 1) : run) * width;
            runs.emplace_back(may_pass ? builder_.less(run, count) : builder_.truth(true),
                              positions(first, width));
        }
        return runs;
    }

    void step_within(const Accumulators& into, const Block& block, const Index& begin,
                     const Index& end, int width) {
        std::vector<Index> xs;
        std::vector<Value> wanted;
        for (const auto& [is_inside, run] : runs_within(begin, end, width)) {
            xs.insert(xs.end(), run.begin(), run.end());
            wanted.insert(wanted.end(), run.size(), is_inside);
        }
        into.step(spread(block, axis_, xs), wanted);
    }

    void run_phase(const Axes& folds, const Point& point) {
        const Accumulators totals(tracer_, folds, 1, 1);
        auto visit = [&](const Block& moved, const Index& begin, const Index& end,
                         const Accumulators& into) {
            const Index done = for_each_round(begin, end, [&](const std::vector<Index>& xs) {
                into.step(spread(moved, axis_, xs));
            });
            if (!has_tail()) return;
            builder_.when(builder_.less(done, end),
                          [&] { step_within(into, moved, done, end, 1); });
        };
        if (team_.holds_row)
            step_within(totals, {point}, 0, tracer_.extent(axis_), team_.width);
        else
            for_each_segment(tracer_, body_.terms[folds[0]], {point}, team_.span(), totals, visit);
        for (int leader : totals.leaders()) totals.define(leader, point, combine(totals, leader));
    }

    /// Gives every member the state of the whole team.
    ir::State combine(const Accumulators& totals, int leader) {
        ir::State state = totals.state(leader, 0);
        int joined = 1;
        for (; joined < std::min(team_.threads, target_.subgroup_threads); joined *= 2) {
            ir::State other = state;
            for (ir::Element& part : other)
                part = part.each([&](Value value) { return exchange(value, joined); });
            state = totals.merged(leader, state, other);
        }
        while (joined < team_.threads) {
            const int ways = std::min(16, team_.threads / joined);
            const Index thread = builder_.thread();
            const std::vector<Index> sources = positions(
                thread.divide(builder_, int64_t{joined} * ways).first * (int64_t{joined} * ways),
                ways, joined);
            std::vector<Place> places;
            for (const ir::Element& part : state) {
                const int memory =
                    builder_.memory({ir::Memory::Kind::Scratch, ir::stored_scalar(part.type),
                                     int64_t{target_.group_threads} * ir::part_count(part.type)});
                store(builder_, places.emplace_back(memory, part.type), {thread}, {part},
                      ir::Access::Plain);
            }
            builder_.barrier();
            for (int way = 0; way < ways; ++way) {
                ir::State other;
                for (const Place& place : places)
                    other.push_back(load(builder_, place, {sources[way]})[0]);
                state = way == 0 ? other : totals.merged(leader, state, other);
            }
            joined *= ways;
        }
        return state;
    }

    void store_row(const Point& point) {
        if (body_.domain[0] != axis_)
            return builder_.when(builder_.less(member_, 1),
                                 [&] { tracer_.store_outputs({point}); });
        auto store_at = [&](const std::vector<Index>& xs) {
            tracer_.store_outputs(spread({point}, axis_, xs));
        };
        const Index end = tracer_.extent(axis_);
        if (team_.holds_row) {
            for (const auto& run : runs_within(0, end, team_.width))
                builder_.when(run.first, [&] { store_at(run.second); });
            return;
        }
        const Index done = for_each_round(0, end, store_at);
        if (has_tail())
            builder_.loop(
                done + member_, end, [&](const Index& x) { store_at({x}); }, team_.threads);
    }

    const Body& body_;
    const Target& target_;
    Team team_;
    int axis_;
    Tracer tracer_;
    ir::Builder& builder_;
    Index member_;
};

}  // namespace

FoldPlan plan_fold(const Body& body, const Target& target) {
    FoldPlan plan;
    const int64_t outputs = body.points(body.domain), length = body.points(body.folded);
    const bool waits_on_memory =
        shares_across_rows(body) &&
        body.work(body.reachable(), set_of(body.domain) | set_of(body.folded)) <= 32;
    // What one round covers, and how many threads one part keeps busy.
    int64_t span = 8, threads = divide_up(outputs, outputs_per_thread(body)), each = 8,
            rounds = target.busy_threads / (waits_on_memory ? 1 : 2);
    // What fits in cache gains more from many threads than it loses by scattered loads.
    if (prefers_along(body, length * outputs <= 1 << 20 ? 4096 : 32)) {
        plan.schedule = fold;
        const Team team(body, target);
        span = team.span();
        each = int64_t{team.width} * team.count;
        threads = outputs * team.threads;
        rounds *= 8;  // small parts even out the end of the launch
    }
    plan.segment = span * std::max<int64_t>(longest_run / each, 1);
    if (is_row_kernel(body)) return plan;
    plan.parts =
        std::max<int64_t>(std::min(rounds / threads, length / std::max<int64_t>(2 * span, 64)), 1);
    if (length * outputs < 1 << 16) plan.parts = 1;
    // Parts take whole segments, so cut those to give every part the same number.
    const int64_t share = divide_up(length, plan.parts);
    plan.segment = round_up(divide_up(share, divide_up(share, plan.segment)), span);
    plan.parts = std::max(plan.parts,
                          divide_up(segment_count(body, body.folded, plan.segment), longest_run));
    return plan;
}

Launch fold(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    return FoldSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule::gpu
