// A team of threads takes a chunk of each line, a round at a time. In a round each member scans a
// few runs of adjacent elements, and the team then scans the runs' totals.
#include "schedule/folding.hpp"
#include "schedule/scanning.hpp"

#include <bit>
#include <utility>

namespace flashover::schedule::gpu {
namespace {

using ir::State;
using Yield = Scan::Yield;

/// How many totals on one level of the board make one on the next.
constexpr int64_t board_radix = 32;

struct Team {
    bool is_contiguous;  // members are neighbouring threads; otherwise lines are
    int members, lines;  // in a group
    int run, runs = 1;

    Team(const Shape& shape, int axis, std::span<const DType> state, const Target& target) {
        const int64_t length = shape[axis], inner = elements({shape.begin(), shape.begin() + axis});
        int bytes = 0;
        for (DType type : state) bytes += std::max(size_of(type), 4);
        auto covering = [](int64_t count, int most) {
            return static_cast<int>(std::min<uint64_t>(std::bit_ceil<uint64_t>(count), most));
        };
        const int held = covering(64 / bytes, 16);
        is_contiguous = inner == 1;
        run = covering(length, is_contiguous ? 4 : held);
        members = covering(divide_up(length, run),
                           std::max(target.group_threads / covering(inner, 32), 1));
        lines = target.group_threads / members;
        if (is_contiguous && length >= int64_t{8} * run * members) runs = std::max(held / 2, 1);
    }

    int64_t span() const { return int64_t{members} * run * runs; }
};

int words_of(DType type) { return ir::part_count(type) * (size_of(real_type(type)) == 8 ? 2 : 1); }

std::vector<DType> state_types(const Body& body) {
    std::vector<DType> types;
    for (int part = 0; part < body.routine.reducer->states; ++part)
        types.push_back(body.terms[body.ports[part].term].type);
    return types;
}

class ScanSchedule {
public:
    ScanSchedule(const Body& body, const std::vector<Slot>& slots, const Target& target)
        : tracer_(body, slots, target, target.group_threads), builder_(tracer_.builder),
          scan_(tracer_.scan), team_(body.routine.domain, scan_.axis, state_types(body), target) {}

    Launch trace() {
        Shape lines = tracer_.chunks();
        const int64_t chunks = std::exchange(lines[scan_.axis], 1),
                      blocks = divide_up(elements(lines), team_.lines);
        const auto [high, low] =
            builder_.thread().divide(builder_, team_.is_contiguous ? team_.members : team_.lines);
        member_ = team_.is_contiguous ? low : high;
        const std::vector<Index> group = tracer_.digits(builder_.group(), {blocks, chunks});
        // Teams past the end repeat the last line, because they too must reach the barriers.
        line_ = builder_.least(group[0] * team_.lines + (team_.is_contiguous ? high : low),
                               tracer_.number(elements(lines) - 1));
        task_ = spread({tracer_.digits(line_, lines)}, scan_.axis, {group[1]})[0];

        const Range range = tracer_.chunk_range(group[1]);
        const StateVariable carry(tracer_.carry(task_), 1);
        if (scan_.chunk <= team_.span())
            run_round(range.begin, range.end, carry);
        else
            builder_.loop(
                range.begin, range.end,
                [&](const Index& first) { run_round(first, range.end, carry); }, team_.span());
        if (scan_.yield == Yield::Totals)
            builder_.when(builder_.less(member_, 1), [&] { tracer_.emit({task_}, {carry.get()}); });
        Launch launch = tracer_.finish(blocks * chunks);
        // While one group waits for those before it, others must be there to run.
        if (scan_.board > 0) launch.kernel.resident_groups = 4;
        return launch;
    }

private:
    void run_round(const Index& begin, const Index& end, const StateVariable& carry) {
        std::vector<Index> xs;
        for (const Index& first :
             positions(begin + member_ * team_.run, team_.runs, int64_t{team_.members} * team_.run))
            for (const Index& x : positions(first, team_.run)) xs.push_back(x);
        const Value is_whole = tracer_.body.routine.domain[scan_.axis] % team_.span() == 0
                                   ? builder_.truth(true)
                                   : builder_.less(xs.back(), end);

        std::vector<StateVariable> loaded;
        while (loaded.size() < xs.size()) loaded.emplace_back(tracer_.identity(), 1);
        auto load_all = [&] {
            const std::vector<State> all = tracer_.states_at(spread({task_}, scan_.axis, xs));
            for (size_t i = 0; i < xs.size(); ++i) loaded[i].set(all[i]);
        };
        auto each_inside = [&](const std::function<void(size_t, const Position&)>& visit) {
            for (size_t i = 0; i < xs.size(); ++i)
                builder_.when(builder_.less(xs[i], end),
                              [&] { visit(i, spread({task_}, scan_.axis, {xs[i]})[0]); });
        };
        builder_.when(is_whole, load_all, [&] {
            each_inside(
                [&](size_t i, const Position& at) { loaded[i].set(tracer_.states_at({at})[0]); });
        });

        std::vector<State> states, totals;
        for (int i = 0; i < count_of(xs); ++i) {
            states.push_back(i % team_.run > 0 ? tracer_.merged(states[i - 1], loaded[i].get())
                                               : loaded[i].get());
            if (i % team_.run == team_.run - 1) totals.push_back(states[i]);
        }
        std::vector<State> fronts =
            scan_members(totals, team_.members, team_.is_contiguous ? 1 : team_.lines);
        State total = totals[0];
        for (int run = 1; run < team_.runs; ++run) {
            fronts[run] = tracer_.merged(total, fronts[run]);
            total = tracer_.merged(total, totals[run]);
        }
        const State before = scan_.board > 0 ? look_back(total) : carry.get();
        carry.set(tracer_.merged(before, total));
        if (scan_.yield == Yield::Totals) return;

        std::vector<State> results;
        for (int i = 0; i < count_of(xs); ++i) {
            const int last = i % team_.run - (scan_.yield == Yield::Exclusive ? 1 : 0);
            const State& front = fronts[i / team_.run];
            results.push_back(tracer_.merged(
                before,
                last < 0 ? front : tracer_.merged(front, states[i - i % team_.run + last])));
        }
        builder_.when(
            is_whole, [&] { tracer_.emit(spread({task_}, scan_.axis, xs), results); },
            [&] {
                each_inside(
                    [&](size_t i, const Position& at) { tracer_.emit({at}, {results[i]}); });
            });
    }

    /// Gives what comes before each of this thread's `totals`, among `members` threads that are
    /// `spacing` apart, and turns each into the total of them all.
    std::vector<State> scan_members(std::vector<State>& totals, int members, int spacing) {
        std::vector<State> fronts(totals.size(), tracer_.identity());
        const Index thread = builder_.thread();
        for (int joined = spacing, ways = 0; joined < members * spacing; joined *= ways) {
            const bool is_near = joined < builder_.target().subgroup_threads;
            ways = is_near ? 2 : std::min(16, members * spacing / joined);
            const Value own =
                (thread.value(builder_) >> std::countr_zero<unsigned>(joined)) & (ways - 1);
            std::vector<std::vector<State>> all(2);
            if (!is_near)
                all = from_threads(totals, positions(thread - Index(own) * joined, ways, joined));
            for (size_t i = 0; i < totals.size(); ++i) {
                if (is_near) {
                    const State other =
                        each_value(totals[i], [&](Value value) { return exchange(value, joined); });
                    all[0].push_back(select(equal(own, 0), totals[i], other));
                    all[1].push_back(select(equal(own, 0), other, totals[i]));
                }
                State before = totals[i] = all[0][i];
                for (int way = 1; way < ways; ++way) {
                    if (way > 1) before = select(own >= way, totals[i], before);
                    totals[i] = tracer_.merged(totals[i], all[way][i]);
                }
                fronts[i] = select(equal(own, 0), fronts[i], tracer_.merged(before, fronts[i]));
            }
        }
        return fronts;
    }

    /// The `states` of each of the threads `sources`.
    std::vector<std::vector<State>> from_threads(const std::vector<State>& states,
                                                 const std::vector<Index>& sources) {
        const int threads = builder_.target().group_threads;
        for (size_t part = places_.size(); part < states[0].size(); ++part) {
            const DType type = states[0][part].type;
            places_.push_back(
                {builder_.memory({ir::Memory::Kind::Scratch, ir::stored_scalar(type),
                                  int64_t{threads} * team_.runs * ir::part_count(type)}),
                 type});
        }
        for (int i = 0; i < count_of(states); ++i)
            for (size_t part = 0; part < places_.size(); ++part)
                store(builder_, places_[part], {builder_.thread() + i * threads}, {states[i][part]},
                      ir::Access::Plain);
        builder_.barrier();
        std::vector<std::vector<State>> all(sources.size(), states);
        for (int i = 0; i < count_of(states); ++i)
            for (size_t way = 0; way < sources.size(); ++way)
                for (size_t part = 0; part < places_.size(); ++part)
                    all[way][i][part] =
                        load(builder_, places_[part], {sources[way] + i * threads})[0];
        builder_.barrier();
        return all;
    }

    // Each word of the board holds 32 bits of a total and a mark, so that no fence is needed.
    std::pair<int, Index> board_word(const Index& entry, int word) {
        int words = 0;
        for (DType type : state_types(tracer_.body)) words += words_of(type);
        return tracer_.locate(count_of(tracer_.body.ports) - 1, {entry * words + word, line_});
    }

    void post(const Index& entry, const State& total) {
        int word = 0;
        each_value(total, [&](Value value) {
            const Value bits =
                convert(bitcast(value, unsigned_of(value.scalar())), ir::Scalar::U64);
            for (int shift = 0; shift < 8 * size_of(value.scalar()); shift += 32) {
                const auto [memory, at] = board_word(entry, word++);
                builder_.store(memory, at, ((bits >> shift) << 32) | 1, ir::Access::Volatile);
            }
            return value;
        });
    }

    State await(const Index& entry) {
        int word = 0;
        return each_value(tracer_.identity(), [&](Value like) {
            Value bits = builder_.integer(ir::Scalar::U64, 0);
            for (int shift = 0; shift < 8 * size_of(like.scalar()); shift += 32) {
                const std::pair<int, Index> at = board_word(entry, word++);
                const Variable seen(bits.like(0));
                builder_.loop_while(
                    [&] { return equal(seen.value(), 0); },
                    [&] { seen.set(builder_.load(at.first, at.second, 1, ir::Access::Volatile)); });
                bits = bits | ((seen.value() >> 32) << shift);
            }
            return bitcast(convert(bits, unsigned_of(like.scalar())), like.scalar());
        });
    }

    /// What comes before this group's chunk. The board is a tree of totals, and the last chunk
    /// under each node posts it. So no wait is long, and the order of a sum never depends on
    /// timing.
    State look_back(const State& own) {
        const StateVariable before(tracer_.identity(), 1), total(own, 1);
        const Value thread = builder_.thread().value(builder_), zero = thread.like(0);
        const Variable place(task_[scan_.axis].value(builder_)), level(zero), posts(zero + 1);
        const Variable count(tracer_.number(tracer_.chunks()[scan_.axis]).value(builder_));
        builder_.loop_while(
            [&] { return count.value() > 1; },
            [&] {
                const Value entry = level.value() + place.value(),
                            digit = place.value() & (board_radix - 1);
                builder_.when(equal(thread, 0) & differ(posts.value(), 0),
                              [&] { post(Index(entry), total.get()); });
                const StateVariable sibling(tracer_.identity(), 1);
                builder_.when(thread < digit,
                              [&] { sibling.set(await(Index(entry - digit + thread))); });
                std::vector<State> earlier =
                    from_threads({sibling.get()}, {Index(thread & (board_radix - 1))})[0];
                scan_members(earlier, board_radix, 1);
                before.set(tracer_.merged(earlier[0], before.get()));
                total.set(tracer_.merged(earlier[0], total.get()));
                posts.set(ir::select(equal(digit, board_radix - 1), posts.value(), 0));
                level.set(level.value() + count.value());
                count.set((count.value() + (board_radix - 1)) / board_radix);
                place.set(place.value() / board_radix);
            });
        return before.get();
    }

    ScanTracer tracer_;
    ir::Builder& builder_;
    const Scan& scan_;
    Team team_;
    Index member_, line_;
    Position task_;
    std::vector<Place> places_;
};

/// Without subgroups a team would spend its time at barriers, so each thread takes a short chunk.
Launch scan_alone(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    ScanTracer tracer(body, slots, target, std::min(target.group_threads, 128));
    const Scan& scan = tracer.scan;
    return tracer.finish(tracer.for_each_point(tracer.chunks(), 1, [&](const Position& task) {
        const Range range = tracer.chunk_range(task[scan.axis]);
        const State carry = tracer.carry(task);
        const StateVariable running(tracer.identity(), 1);
        tracer.builder.loop(range.begin, range.end, [&](const Index& x) {
            const std::vector<Position> at = spread({task}, scan.axis, {x});
            const State before = running.get(),
                        after = tracer.merged(before, tracer.states_at(at)[0]);
            running.set(after);
            if (scan.yield != Yield::Totals)
                tracer.emit(
                    at, {tracer.merged(carry, scan.yield == Yield::Exclusive ? before : after)});
        });
        if (scan.yield == Yield::Totals) tracer.emit({task}, {running.get()});
    }));
}

}  // namespace

void choose_chunk(Scan& scan, const Shape& shape, std::span<const DType> state,
                  const Target& target) {
    if (target.subgroup_threads == 0) {
        scan.chunk = longest_run / 2;
        return;
    }
    const Team team(shape, scan.axis, state, target);
    const int64_t length = shape[scan.axis], rounds = divide_up(length, team.span());
    const int64_t threads = divide_up(elements(shape) / length, team.lines) * target.group_threads;
    const bool is_lonely = threads < target.busy_threads / 4 && rounds > 4;
    const int64_t parts = is_lonely ? divide_up(4 * target.busy_threads, threads) : 1;
    scan.chunk = team.span() * std::min(divide_up(rounds, parts), longest_run);
    if (scan.chunk >= length || !target.starts_groups_in_order || team.lines > 1) return;
    scan.chunk = team.span();
    for (int64_t count = rounds; count > 1; count = divide_up(count, board_radix))
        for (DType type : state) scan.board += count * words_of(type);
}

Launch scan(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    return target.subgroup_threads == 0 ? scan_alone(body, slots, target)
                                        : ScanSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule::gpu
