#include "schedule/folding.hpp"

#include <algorithm>
#include <numeric>

namespace flashover::schedule {
namespace {

using Kind = Term::Kind;

bool share_state(const Term& a, const Term& b) {
    return a.reducer == b.reducer && a.operands == b.operands;
}

Shape segment_counts(const Body& body, const Axes& axes, int64_t length) {
    Shape counts;
    for (int axis : axes) counts.push_back(body.extents[axis]);
    counts[0] = divide_up(counts[0], length);
    return counts;
}

/// Light loops take several steps at once, so that their loads overlap.
int steps_at_once(const Body& body, const Term& fold, size_t points, const Target& target) {
    const Axes terms = body.reachable(fold.operands);
    const int64_t work = body.work(terms, fold.depends | set_of(fold.axes));
    if (work > (target.has_thread_groups ? 32 : 16) || points > 16) return 1;
    return work * static_cast<int64_t>(points) <= 8 ? 8 : 4;
}

}  // namespace

std::vector<Axes> fold_phases(const Body& body) {
    std::vector<Axes> phases;
    std::vector<size_t> ready(body.terms.size());  // how many phases a term waits for
    for (int id : body.reachable()) {
        for (int operand : body.terms[id].operands) ready[id] = std::max(ready[id], ready[operand]);
        if (!body.is_shared(body.terms[id])) continue;
        phases.resize(std::max(phases.size(), ++ready[id]));
        phases[ready[id] - 1].push_back(id);
    }
    return phases;
}

bool is_row_kernel(const Body& body) {
    return body.folded[0] == body.domain[0] || fold_phases(body).size() > 1;
}

bool prefers_along(const Body& body, int64_t enough_outputs) {
    const int axis = body.folded[0];
    if (is_row_kernel(body) || body.points(body.domain) < enough_outputs) return true;
    int64_t along = 0, across = 0;
    AxisSet gathered = 0;
    for (int id : body.of_kind(body.reachable(), Kind::Gather))
        gathered |= set_of(body.terms[id].axes);
    for (int id : body.of_kind(body.reachable(), Kind::Load)) {
        const Term& load = body.terms[id];
        // Gathered rows are contiguous along themselves, and nowhere else.
        if ((load.depends & gathered) != 0 && load.position.step(axis) == 1 &&
            load.position.step(body.domain[0]) == 0 && body.extents[axis] >= 16) {
            ++along;
            continue;
        }
        // What is read again and again stays in cache, however it is laid out.
        if ((load.depends & only(axis)) == 0 || (set_of(body.domain) & ~load.depends) != 0)
            continue;
        const bool is_nearer =
            std::abs(load.position.step(axis)) < std::abs(load.position.step(body.domain[0]));
        ++(is_nearer ? along : across);
    }
    return along > across;
}

bool shares_across_rows(const Body& body) {
    if (body.folded.empty() || body.domain.size() < 2 || body.domain[1] == body.segments.part_axis)
        return false;
    const AxisSet both = only(body.domain[0]) | only(body.domain[1]);
    return std::ranges::none_of(body.of_kind(body.reachable(), Kind::Load), [&](int id) {
        const AxisSet depends = body.terms[id].depends;
        return (depends & both) == both && (depends & set_of(body.folded)) != 0;
    });
}

int64_t segment_count(const Body& body, const Axes& axes, int64_t length) {
    return elements(segment_counts(body, axes, length));
}

Interleave find_interleave(const Body& body, int axis) {
    for (int id : body.of_kind(body.reachable(), Kind::Coordinate)) {
        const Term& term = body.terms[id];
        const Interleave found{term.divisor, static_cast<int>(term.modulus)};
        if (term.position == Affine::along(axis) && term.divisor == 256 && term.modulus > 1 &&
            term.modulus <= 16 && body.extents[axis] >= 4 * found.period())
            return found;
    }
    return {};
}

Accumulators::Accumulators(Tracer& tracer, const Axes& folds, int count, int lanes)
    : tracer_(&tracer), folds_(folds), count_(count), lanes_(lanes) {
    const auto& terms = tracer.body.terms;
    for (int id : folds) {
        if (std::ranges::any_of(leaders_,
                                [&](int other) { return share_state(terms[id], terms[other]); }))
            continue;
        leaders_.push_back(id);
        std::vector<DType> types;
        for (int operand : terms[id].operands) types.push_back(terms[operand].type);
        const ir::State start = terms[id].reducer->start(tracer.builder, types);
        for (int which = 0; which < count; ++which) {
            auto& variables = variables_[id].emplace_back();
            for (const ir::Element& part : start)
                variables.emplace_back(tracer.builder, part.type, lanes);
            set(id, which, start);
        }
    }
}

ir::State Accumulators::state(int leader, int which) const {
    ir::State state;
    for (const Variable& variable : variables_.at(leader)[which]) state.push_back(variable.get());
    return state;
}

void Accumulators::set(int leader, int which, const ir::State& state) const {
    for (size_t part = 0; part < state.size(); ++part)
        variables_.at(leader)[which][part].set(state[part]);
}

ir::State Accumulators::merged(int leader, const ir::State& a, const ir::State& b) const {
    return tracer_->body.terms[leader].reducer->merger().step(a, {b.data(), b.size()});
}

void Accumulators::step(const Block& block, const std::vector<Value>& wanted) const {
    for (int leader : leaders_) {
        const Term& fold = tracer_->body.terms[leader];
        std::vector<Values> operands(block.size());
        for (int operand : fold.operands) {
            const Values values = tracer_->evaluate(operand, block);
            for (size_t i = 0; i < block.size(); ++i) operands[i].push_back(values[i]);
        }
        for (int i = 0; i < count_of(block); ++i) {
            const ir::State before = state(leader, i % count_);
            ir::State after = fold.reducer->step(before, operands[i]);
            for (size_t part = 0; part < after.size() && !wanted.empty(); ++part)
                after[part] = select(wanted[i], after[part], before[part]);
            set(leader, i % count_, after);
        }
    }
}

void Accumulators::merge(const Accumulators& other) const {
    for (int leader : leaders_) {
        for (int which = 0; which < count_; ++which) {
            const ir::State total = state(leader, which);
            set(leader, which, merged(leader, total, other.state(leader, which)));
        }
    }
}

void Accumulators::define(int leader, const Point& point, const ir::State& state) const {
    const auto& terms = tracer_->body.terms;
    for (int id : folds_)
        if (share_state(terms[id], terms[leader]))
            tracer_->define(id, point, state[terms[id].result]);
}

void for_each_segment(Tracer& tracer, const Term& fold, const Block& block, int64_t alignment,
                      const Accumulators& totals, const SegmentVisitor& visit) {
    const Body& body = tracer.body;
    const Segments cut = body.is_shared(fold) ? body.segments : Segments{longest_run};
    const Shape counts = segment_counts(body, fold.axes, cut.length);
    const Index extent = tracer.extent(fold.axes[0]);

    auto run = [&](const Index& segment, const Accumulators& into) {
        const std::vector<Index> digits = tracer.digits(segment, counts);
        Block moved = block;
        for (size_t i = 1; i < digits.size(); ++i) moved = spread(moved, fold.axes[i], {digits[i]});
        if (counts[0] == 1) return visit(moved, 0, extent, into);
        const Index length = tracer.multiple(cut.length, std::gcd(cut.length, alignment));
        const Index begin = multiply(tracer.builder, digits[0], length);
        visit(moved, begin, tracer.builder.least(begin + length, extent), into);
    };
    const bool is_split = cut.part_axis >= 0;
    const Index part = is_split ? block[0][cut.part_axis] : 0;
    if ((is_split ? cut.per_part : elements(counts)) == 1) return run(part, totals);

    Index first = 0, end = tracer.number(elements(counts));
    if (is_split) {
        const Index each = tracer.number(cut.per_part);
        first = multiply(tracer.builder, part, each);
        end = tracer.builder.least(first + each, end);
    }
    tracer.builder.loop(first, end, [&](const Index& segment) {
        const Accumulators partial = totals.fresh();
        run(segment, partial);
        totals.merge(partial);
    });
}

Values fold_serially(Tracer& tracer, int id, const Block& block) {
    const Body& body = tracer.body;
    const Term& fold = body.terms[id];
    Axes siblings;
    AxisSet depends = 0;
    for (int other : body.of_kind(body.reachable(), Kind::Fold)) {
        if (other != id && (fold.is_unrolled || body.terms[other].axes != fold.axes)) continue;
        siblings.push_back(other);
        depends |= body.terms[other].depends;
    }
    const Accumulators totals(tracer, siblings, count_of(block), lanes_of(block[0], depends));
    if (fold.is_unrolled) {
        Block all = block;
        for (int axis : fold.axes) all = spread(all, axis, positions(0, body.extents[axis]));
        totals.step(all);
    } else {
        const int axis = fold.axes[0],
                  at_once = steps_at_once(body, fold, block.size(), tracer.builder.target());
        ir::Builder& builder = tracer.builder;
        // Threads that share their loads have too few in flight to keep memory busy. A heavy step
        // hides its own.
        const bool reads_ahead = at_once > 1 && body.is_shared(fold) &&
                                 builder.target().has_thread_groups && shares_across_rows(body);
        Axes loads;
        for (int load : body.of_kind(body.reachable(fold.operands), Kind::Load)) {
            const AxisSet walks = body.terms[load].depends;
            if ((walks & only(axis)) != 0 && (walks & ~(fold.depends | only(axis))) == 0)
                loads.push_back(load);
        }
        auto visit = [&](const Block& moved, const Index& begin, const Index& end,
                         const Accumulators& into) {
            const Index rounds = (end - begin).divide(builder, at_once).first;
            builder.loop(0, rounds, [&](const Index& round) {
                const Index first = begin + round * at_once;
                into.step(spread(moved, axis, positions(first, at_once)));
                for (const Point& ahead :
                     spread({moved[0]}, axis, positions(first + 32, reads_ahead ? at_once : 0)))
                    tracer.prefetch(loads, ahead);
            });
            if (body.extents[axis] % at_once == 0) return;
            builder.loop(begin + rounds * at_once, end, [&](const Index& position) {
                into.step(spread(moved, axis, {position}));
            });
        };
        for_each_segment(tracer, fold, block, 8, totals, visit);
    }
    for (int leader : totals.leaders())
        for (int i = 0; i < count_of(block); ++i)
            totals.define(leader, block[i], totals.state(leader, i));
    return tracer.evaluate(id, block);
}

}  // namespace flashover::schedule
