// A group counts its chunk in scratch memory, and then adds what it found to the output.
#include "schedule/ports.hpp"
#include "schedule/routines.hpp"

#include <bit>

namespace flashover::schedule {
namespace {

using ir::Scalar;

/// Tables come in a few sizes, because their layout is compiled in. The odd line keeps the copies
/// in different cache sets.
int64_t table_length(int64_t count) {
    return static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max<int64_t>(count, 256))) + 16;
}

class BinSchedule {
public:
    BinSchedule(const Body& body, const std::vector<Slot>& slots, const Target& target)
        : threads_(target.group_threads), tracer_(body, slots, target, threads_),
          builder_(tracer_.builder), pitch_(table_length(tracer_.shape(1)[0])),
          // An increment waits for the last one to the same place, so one thread takes turns
          // between copies.
          copies_(!target.has_thread_groups && pitch_ < 2048 ? 4 : 1),
          table_(builder_.memory({ir::Memory::Kind::Scratch, Scalar::U32, pitch_ * copies_})) {}

    Launch trace() {
        const Shape& shape = tracer_.body.routine.domain;
        const bool is_team = builder_.target().has_thread_groups;
        const int64_t span = is_team ? 16 * threads_ : 256;
        const int64_t groups = std::max<int64_t>(
            builder_.target().busy_threads / threads_ * (is_team ? 4 : 1) / shape[1], 1);
        const int64_t chunk =
            round_up(std::max({divide_up(shape[0], groups), 16 * pitch_, int64_t{1} << 14}), span);
        const Shape counts{divide_up(shape[0], chunk), shape[1]};
        const std::vector<Index> group = tracer_.digits(builder_.group(), counts);
        batch_ = group[1];
        const Index each = tracer_.multiple(chunk, span),
                    begin = multiply(builder_, group[0], each),
                    end = builder_.least(begin + each, tracer_.length(0, 0));
        auto share_out = [&](const Index& first, const Index& last,
                             const std::function<void(Index)>& visit) {
            builder_.loop(first + (is_team ? builder_.thread() : 0), last, visit, threads_);
            if (is_team) builder_.barrier();
        };

        share_out(0, pitch_ * copies_, [&](const Index& bin) {
            builder_.store(table_, bin, builder_.integer(Scalar::U32, 0));
        });
        const Index rounds = (end - begin).divide(builder_, span).first;
        builder_.loop(0, rounds, [&](const Index& round) {
            is_team ? count_by_threads(begin + round * span)
                    : count_by_lanes(begin + round * span, span);
        });
        share_out(begin + rounds * span, end, [&](const Index& x) {
            increment(tracer_.read(0, {{x, batch_}})[0].real, 0);
        });
        share_out(0, tracer_.length(1, 0), [&](const Index& bin) {
            Value total = builder_.load(table_, bin, 1);
            for (int copy = 1; copy < copies_; ++copy)
                total = total + builder_.load(table_, bin + copy * pitch_, 1);
            builder_.when(differ(total, 0), [&] {
                tracer_.update(1, {bin, batch_}, ir::Update::Add, {DType::U32, total});
            });
        });
        return tracer_.finish("bin", elements(counts), 4 * elements(shape));
    }

private:
    void increment(Value bin, int copy) {
        const Index at = Index(convert(bin, builder_.index_scalar())) + copy * pitch_;
        if (builder_.target().has_thread_groups)
            builder_.atomic(table_, at, ir::Update::Add, builder_.integer(Scalar::U32, 1));
        else
            builder_.store(table_, at, builder_.load(table_, at, 1) + 1);
    }

    void count_by_threads(const Index& first) {
        std::vector<Position> places;
        for (const Index& quad : positions(first + builder_.thread() * 4, 4, 4 * threads_))
            for (const Index& x : positions(quad, 4)) places.push_back({x, batch_});
        for (const ir::Element& bin : tracer_.read(0, places)) increment(bin.real, 0);
    }

    /// Vectors work the bins out, and single lanes count them.
    void count_by_lanes(const Index& first, int64_t span) {
        constexpr int lanes = 16;
        const int bins = builder_.memory({ir::Memory::Kind::Scratch, Scalar::S32, span});
        builder_.loop(
            0, span,
            [&](const Index& x) {
                builder_.store(
                    bins, x,
                    splat(
                        tracer_.read(0, {{first + x + Index::lane_numbers(lanes), batch_}})[0].real,
                        lanes));
            },
            lanes);
        builder_.loop(
            0, span,
            [&](const Index& x) {
                tracer_.prefetch(0, {first + x + 2 * span, batch_});
                for (int lane = 0; lane < lanes; ++lane)
                    increment(builder_.load(bins, x + lane, 1), lane % copies_);
            },
            lanes);
    }

    int threads_;
    PortTracer tracer_;
    ir::Builder& builder_;
    int64_t pitch_;
    int copies_, table_;
    Index batch_;
};

}  // namespace

bool suits_private_bins(int64_t length, int64_t count, const Target& target) {
    return length >= table_length(count) && 4 * table_length(count) + 2048 <= target.scratch_bytes;
}

Launch count_bins(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    return BinSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule
