// Lanes run along the scanned axis, or across neighbouring lines where those are adjacent in memory
// or the axis is short.
#include "schedule/cpu/vectors.hpp"
#include "schedule/folding.hpp"
#include "schedule/scanning.hpp"

namespace flashover::schedule::cpu {
namespace {

using ir::State;
using Yield = Scan::Yield;

constexpr int64_t widest_strip = 2048;
constexpr int streams = 4;

/// The axis that lanes run across, or -1 if they run along the scan.
int crossing_axis(const Shape& shape, int axis) {
    for (int other = 0; other < count_of(shape); ++other)
        if (other != axis && shape[other] >= 8 && (other < axis || shape[axis] < 16)) return other;
    return -1;
}

/// Wide enough to stream from memory, with enough strips to share out.
int64_t strip_width(int64_t width) {
    return std::clamp<int64_t>(round_up(width / 4, 64), 512, widest_strip);
}

class ScanSchedule {
public:
    ScanSchedule(const Body& body, const std::vector<Slot>& slots, const Target& target)
        : tracer_(body, slots, target, 1), builder_(tracer_.builder), scan_(tracer_.scan),
          shape_(body.routine.domain), across_(crossing_axis(shape_, scan_.axis)) {
        const int lane_axis = across_ < 0 ? scan_.axis : across_;
        vectors_ = choose_vectors(body, body.reachable(), target, 2, shape_[lane_axis]);
        if (across_ < 0)
            vectors_ = {std::min(vectors_.lanes, 16),
                        std::max(vectors_.count, vectors_.lanes / 16)};
        const int output = tracer_.output(0);
        if (output + 1 == count_of(body.ports) && tracer_.can_stream(output, lane_axis) &&
            vectors_.width() * size_of(tracer_.type(output)) % 64 == 0)
            access_ = ir::Access::Streaming;
    }

    Launch trace() {
        Shape tasks = tracer_.chunks();
        int64_t size = scan_.chunk;
        if (across_ >= 0) {
            tasks[across_] = divide_up(shape_[across_], strip_width(shape_[across_]));
            size *= shape_[across_] / tasks[across_];
        }
        return tracer_.finish(tracer_.for_each_point(
            tasks, divide_up(1 << 14, size),
            [&](const Position& task) { across_ < 0 ? run_along(task) : run_across(task); }));
    }

private:
    /// Lane i takes the lane `source(i)`, or the identity if that is negative.
    State moved(const State& state, int lanes, const std::function<int(int)>& source) {
        const State identity = tracer_.identity();
        if (lanes == 1) return source(0) < 0 ? identity : state;
        std::vector<int> pattern(lanes);
        for (int lane = 0; lane < lanes; ++lane)
            pattern[lane] = source(lane) < 0 ? lanes + lane : source(lane);
        State result;
        for (size_t part = 0; part < state.size(); ++part) {
            int which = 0;
            result.push_back(state[part].each([&](Value value) {
                return ir::shuffle(splat(value, lanes), splat(identity[part].part(which++), lanes),
                                   pattern);
            }));
        }
        return result;
    }

    /// Sklansky's network, whose first rounds stay within a half of the register.
    State scan_lanes(State state, int lanes) {
        for (int bit = 1; bit < lanes; bit *= 2)
            state = tracer_.merged(
                moved(state, lanes,
                      [&](int lane) { return (lane & bit) != 0 ? (lane & -bit) - 1 : -1; }),
                state);
        return state;
    }

    /// A reducer with one part of state commutes, so each lane keeps a total of its own, in several
    /// streams.
    State total_of(const Position& task, const Index& begin, const Index& end) {
        const int lanes = vectors_.lanes;
        const StateVariable running(tracer_.identity(), lanes);
        for_each_vectors(
            builder_, begin, end, {lanes, streams, true}, {}, [&](const std::vector<Index>& xs) {
                std::vector<State> states = tracer_.states_at(spread({task}, scan_.axis, xs));
                for (int i = 1; i < streams; ++i) states[0] = tracer_.merged(states[0], states[i]);
                running.set(tracer_.merged(running.get(), states[0]));
            });
        return each_value(scan_lanes(running.get(), lanes),
                          [&](Value value) { return extract(value, lanes - 1); });
    }

    /// Scans whole vectors, on from `base` and then `running`, which every lane holds.
    void step_along(const Position& task, const std::vector<Index>& xs, const State& base,
                    const StateVariable& running) {
        const int lanes = xs[0].lanes();
        const std::vector<Position> positions = spread({task}, scan_.axis, xs);
        std::vector<State> states = tracer_.states_at(positions);
        for (int port = 0; port < scan_.operands && lanes > 1; ++port)
            tracer_.prefetch(port, spread({task}, scan_.axis, {xs[0] + 512})[0]);
        for (State& state : states) {
            state = scan_lanes(state, lanes);
            const State before = running.get();
            running.set(
                tracer_.merged(before, moved(state, lanes, [&](int) { return lanes - 1; })));
            if (scan_.yield == Yield::Exclusive)
                state = moved(state, lanes, [](int lane) { return lane - 1; });
            state = tracer_.merged(base, tracer_.merged(before, state));
        }
        if (scan_.yield != Yield::Totals)
            tracer_.emit(positions, states, lanes > 1 ? access_ : ir::Access::Plain);
    }

    void run_along(const Position& task) {
        const Range range = tracer_.chunk_range(task[scan_.axis]);
        const StateVariable base(tracer_.carry(task), 1);
        auto run = [&](const Index& begin, const Index& end, Vectors vectors) {
            const StateVariable running(tracer_.identity(), vectors.lanes);
            const State first = base.get();
            for_each_vectors(builder_, begin, end, vectors, {}, [&](const std::vector<Index>& xs) {
                step_along(task, xs, first, running);
            });
            base.set(tracer_.merged(
                first, each_value(running.get(), [](Value value) { return extract(value, 0); })));
        };
        const bool is_free =
            scan_.yield == Yield::Totals && tracer_.body.routine.reducer->states == 1;
        const int64_t width = is_free ? streams * vectors_.lanes : vectors_.width(),
                      segment = longest_run * (is_free ? width : vectors_.lanes);
        const Index done =
            range.begin + (range.end - range.begin).divide(builder_, width).first * width;
        builder_.loop(
            range.begin, done,
            [&](const Index& first) {
                const Index end = builder_.least(first + segment, done);
                if (!is_free) return run(first, end, vectors_);
                const State total = total_of(task, first, end);
                base.set(tracer_.merged(base.get(), total));
            },
            segment);
        run(done, range.end, {});
        if (scan_.yield == Yield::Totals) tracer_.emit({task}, {base.get()});
    }

    /// A state for each column of a strip, in scratch memory.
    class Row {
    public:
        Row(ir::Builder& builder, const State& like) : builder_(builder) {
            for (const ir::Element& part : like)
                places_.push_back(
                    {builder.memory({ir::Memory::Kind::Scratch, ir::stored_scalar(part.type),
                                     widest_strip * ir::part_count(part.type)}),
                     part.type});
        }

        State get(const Index& column) const {
            State state;
            for (const Place& place : places_) state.push_back(load(builder_, place, {column})[0]);
            return state;
        }

        void set(const Index& column, const State& state) const {
            for (size_t part = 0; part < places_.size(); ++part)
                store(builder_, places_[part], {column}, {state[part]}, ir::Access::Plain);
        }

    private:
        ir::Builder& builder_;
        std::vector<Place> places_;
    };

    void run_across(const Position& task) {
        const Range range = tracer_.chunk_range(task[scan_.axis]);
        const Index width = tracer_.number(strip_width(shape_[across_])),
                    begin = multiply(builder_, task[across_], width);
        const Index count = builder_.least(width, tracer_.number(shape_[across_]) - begin);
        auto sweep = [&](const std::function<void(const Index& column, Position at)>& visit) {
            auto run = [&](const std::vector<Index>& columns) {
                for (const Index& column : columns)
                    visit(column, spread({task}, across_, {begin + column})[0]);
            };
            builder_.loop(for_each_vectors(builder_, 0, count, vectors_, {}, run), count,
                          [&](const Index& column) { run({column}); });
        };
        const Row base(builder_, tracer_.identity()), running(builder_, tracer_.identity());
        sweep([&](const Index& column, const Position& at) {
            base.set(column, tracer_.carry(at));
            running.set(column, tracer_.identity());
        });
        auto run_row = [&](const Index& row) {
            sweep([&](const Index& column, Position at) {
                at[scan_.axis] = row;
                const State before = running.get(column),
                            after = tracer_.merged(before, tracer_.states_at({at})[0]);
                if (scan_.yield != Yield::Totals)
                    tracer_.emit({at},
                                 {tracer_.merged(base.get(column),
                                                 scan_.yield == Yield::Exclusive ? before : after)},
                                 column.lanes() > 1 ? access_ : ir::Access::Plain);
                running.set(column, after);
                // The processor would not guess where the next row starts.
                at[scan_.axis] = row + 2;
                for (int port = 0; port < scan_.operands && across_ < scan_.axis; ++port)
                    tracer_.prefetch(port, at);
            });
        };
        builder_.loop(
            range.begin, range.end,
            [&](const Index& first) {
                builder_.loop(first, builder_.least(first + longest_run, range.end), run_row);
                sweep([&](const Index& column, const Position&) {
                    const State earlier = base.get(column);
                    base.set(column, tracer_.merged(earlier, running.get(column)));
                    running.set(column, tracer_.identity());
                });
            },
            longest_run);
        if (scan_.yield == Yield::Totals)
            sweep([&](const Index& column, const Position& at) {
                tracer_.emit({at}, {base.get(column)});
            });
    }

    ScanTracer tracer_;
    ir::Builder& builder_;
    const Scan& scan_;
    const Shape& shape_;
    int across_;
    Vectors vectors_;
    ir::Access access_ = ir::Access::Plain;
};

}  // namespace

void choose_chunk(Scan& scan, const Shape& shape) {
    const int across = crossing_axis(shape, scan.axis);
    const int64_t length = shape[scan.axis], lines = elements(shape) / length;
    const int64_t width = across < 0 ? 1 : std::min(shape[across], strip_width(shape[across]));
    // Chunks cost a second reading, so they are only for work that could not be shared otherwise.
    const bool is_lonely = lines < 2 * width && elements(shape) >= 1 << 18;
    const int64_t most = longest_run * longest_run * (across < 0 ? 8 : 1);
    scan.chunk = std::min(length, is_lonely ? std::max<int64_t>((1 << 15) / width, 64) : most);
}

Launch scan(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    return ScanSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule::cpu
