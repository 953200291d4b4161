// A fold along a slow axis. Running down each column would touch a new page at every step, so a
// thread sweeps along a strip of a few rows at a time, and keeps the states in scratch memory.
#include "schedule/cpu/schedules.hpp"
#include "schedule/cpu/vectors.hpp"

#include <algorithm>

namespace flashover::schedule::cpu {
namespace {

constexpr int64_t strip = 2048, rows = 8;

class ColumnSchedule {
public:
    ColumnSchedule(const Body& body, const std::vector<Slot>& slots, const Target& target)
        : body_(body), tracer_(body, slots, target, 1), builder_(tracer_.builder),
          axis_(body.domain[0]), folds_(fold_phases(body).front()),
          vectors_(choose_vectors(body, body.reachable(), target, 2, strip)) {}

    Launch trace() {
        Shape counts;
        for (int axis : body_.domain)
            counts.push_back(divide_up(body_.extents[axis], axis == axis_ ? strip : 1));
        const std::vector<Index> digits = tracer_.digits(builder_.group(), counts);
        point_ = tracer_.origin();
        for (size_t place = 0; place < digits.size(); ++place)
            point_[body_.domain[place]] = digits[place];
        begin_ = digits[0] * strip;
        end_ = builder_.least(begin_ + strip, tracer_.extent(axis_));

        sweep([&](const Block& block, const Accumulators& states) { save(block, states); });
        const int folded = body_.folded[0];

        const Index length = tracer_.number(body_.segments.length);
        const Index first = body_.segments.part_axis < 0
                                ? 0
                                : multiply(builder_, point_[body_.segments.part_axis], length);
        const Index last = builder_.least(first + length, tracer_.extent(folded));
        auto step = [&](const Index& row, int64_t count) {
            sweep([&](const Block& block, const Accumulators& states) {
                restore(block, states);
                states.step(spread(block, folded, positions(row, count)));
                save(block, states);
            });
        };
        const Index rounds = (last - first).divide(builder_, rows).first;
        builder_.loop(0, rounds, [&](const Index& round) { step(first + round * rows, rows); });
        builder_.loop(first + rounds * rows, last, [&](const Index& row) { step(row, 1); });

        sweep([&](const Block& block, const Accumulators& states) {
            restore(block, states);
            for (int leader : states.leaders())
                for (int i = 0; i < count_of(block); ++i)
                    states.define(leader, block[i], states.state(leader, i));
            tracer_.store_outputs(block);
        });
        return tracer_.finish("columns", elements(counts));
    }

private:
    /// Visits the strip, with fresh states for each block.
    void sweep(const std::function<void(const Block&, const Accumulators&)>& visit) {
        auto run = [&](const std::vector<Index>& xs) {
            visit(spread({point_}, axis_, xs),
                  Accumulators(tracer_, folds_, count_of(xs), xs[0].lanes()));
        };
        const Index done = for_each_vectors(builder_, begin_, end_, vectors_, {}, run);
        builder_.loop(done, end_, [&](const Index& x) { run({x}); });
    }

    Place place_of(int leader, int part, DType type) {
        const auto [memory, is_new] = memories_.try_emplace({leader, part});
        if (is_new)
            memory->second = builder_.memory(
                {ir::Memory::Kind::Scratch, ir::stored_scalar(type), strip * ir::part_count(type)});
        return {memory->second, type};
    }

    void save(const Block& block, const Accumulators& states) {
        for (int leader : states.leaders()) {
            for (int i = 0; i < count_of(block); ++i) {
                const ir::State state = states.state(leader, i);
                for (int part = 0; part < count_of(state); ++part)
                    store(builder_, place_of(leader, part, state[part].type),
                          {block[i][axis_] - begin_}, {state[part]}, ir::Access::Plain);
            }
        }
    }

    void restore(const Block& block, const Accumulators& states) {
        for (int leader : states.leaders()) {
            for (int i = 0; i < count_of(block); ++i) {
                ir::State state = states.state(leader, i);
                for (int part = 0; part < count_of(state); ++part)
                    state[part] = load(builder_, place_of(leader, part, state[part].type),
                                       {block[i][axis_] - begin_})[0];
                states.set(leader, i, state);
            }
        }
    }

    const Body& body_;
    Tracer tracer_;
    ir::Builder& builder_;
    int axis_;
    Axes folds_;
    Vectors vectors_;
    Point point_;
    Index begin_, end_;
    std::map<std::pair<int, int>, int> memories_;
};

}  // namespace

bool suits_columns(const Body& body) {
    const int axis = body.domain[0];
    const AxisSet all = set_of(body.domain) | set_of(body.folded);
    if (body.folded.size() > 1 || body.extents[axis] < 128 || body.work(body.reachable(), all) > 64)
        return false;
    return std::ranges::any_of(body.of_kind(body.reachable(), Term::Kind::Load), [&](int id) {
        const Term& load = body.terms[id];
        return load.depends == all && std::abs(load.position.step(axis)) == 1;
    });
}

Launch columns(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    return ColumnSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule::cpu
