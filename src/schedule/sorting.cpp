// A bitonic sort. In each round a thread takes the words whose slots differ in four chosen bits,
// and does four steps on them in registers. The bits are found at run time, so one short kernel
// serves every length.
#include "schedule/sorting.hpp"

#include "base/sorting_network.hpp"
#include "schedule/ports.hpp"

#include <bit>

namespace flashover::schedule {
namespace {

constexpr int most_item_bits = 4;

/// One unused slot after every 32 spreads a round's strides over the banks.
constexpr int bank_bits = 5;
constexpr int64_t padded(int64_t slots) { return slots + (slots >> bank_bits); }

int bits_to_count(int64_t count) { return std::bit_width(static_cast<uint64_t>(count - 1)); }

int threads_for(DType type, const Target& target) {
    int threads = target.group_threads;
    while (threads > 1 && padded(threads << most_item_bits) * size_of(type) > target.scratch_bytes)
        threads /= 2;
    return threads;
}

class SortSchedule {
public:
    SortSchedule(const Body& body, const std::vector<Slot>& slots, const Target& target)
        : type_(body.terms[body.ports[0].term].type), shape_(body.routine.domain),
          threads_(threads_for(type_, target)), item_bits_(shape_[0] <= 4 ? 2 : most_item_bits),
          tile_(threads_ << item_bits_), tracer_(body, slots, target, threads_),
          builder_(tracer_.builder),
          words_(builder_.memory(
              {ir::Memory::Kind::Scratch, ir::stored_scalar(type_), padded(tile_)})) {}

    Launch trace() {
        // Short rows share a tile. Each is filled out to a power of two with words that sort last.
        const int row_bits = std::clamp(bits_to_count(shape_[0]), item_bits_, bits_to_count(tile_));
        const Shape counts{divide_up(shape_[0], tile_), divide_up(shape_[1], tile_ >> row_bits)};
        group_ = tracer_.digits(builder_.group(), counts);
        row_bits_ = value(tracer_.number(row_bits));
        row_mask_ = (1 << row_bits_) - 1;

        if (tracer_.body.routine.inputs == 1) {
            load_rows();
            compare(integer(item_bits_), integer(0), sorting_network(1 << item_bits_));
            builder_.loop(item_bits_ + 1, Index(row_bits_) + 1,
                          [&](const Index& stage) { merge(value(stage)); });
        } else {
            load_parts();
            merge(row_bits_);
        }
        for_each_slot([&](Value slot) {
            const Spot spot = spot_of(slot);
            builder_.when(spot.exists, [&] {
                tracer_.write(tracer_.output(0), {spot.position},
                              {{type_, builder_.load(words_, address(slot), 1)}});
            });
        });
        return tracer_.finish("sort", elements(counts), 64 * elements(shape_));
    }

private:
    struct Spot {
        Position position;  // in range, even if the slot has no word
        Value exists;
    };

    Value value(const Index& index) { return index.value(builder_); }
    Value integer(int64_t number) { return value(Index(number)); }
    Value thread() { return threads_ > 1 ? value(builder_.thread()) : integer(0); }
    static Index address(Value slot) { return Index(slot + (slot >> bank_bits)); }

    void wait() {
        if (threads_ > 1) builder_.barrier();
    }

    void for_each_slot(const std::function<void(Value)>& visit) {
        builder_.loop(
            0, tile_, [&](const Index& first) { visit(value(first) + thread()); }, threads_);
    }

    Spot spot_of(Value slot) {
        const Value first = value(group_[1]) * (tile_ >> row_bits_);
        const Value x = value(group_[0] * tile_) + (slot & row_mask_),
                    row = first + (slot >> row_bits_);
        const Value length = value(tracer_.length(0, 0)), rows = value(tracer_.length(0, 1));
        return {{Index(minimum(x, length - 1)), Index(minimum(row, rows - 1))},
                (x < length) & (row < rows)};
    }

    void load(const std::function<Spot(Value)>& source_of) {
        for_each_slot([&](Value slot) {
            const Spot spot = source_of(slot);
            const Value word = tracer_.read(0, {spot.position})[0].real;
            builder_.store(words_, address(slot), select(spot.exists, word, -1));
        });
        wait();
    }

    void load_rows() {
        load([&](Value slot) { return spot_of(slot); });
    }

    /// One part rises from the start of the tile, and the other falls to its end.
    void load_parts() {
        std::array<Value, 4> bounds;
        for (int which = 0; which < 4; ++which)
            bounds[which] = convert(tracer_.read(1, {{which, group_[0], group_[1]}})[0].real,
                                    builder_.index_scalar());
        load([&](Value slot) {
            const Value left = bounds[0] + slot, right = bounds[1] + (tile_ - 1 - slot);
            const Value is_left = left < bounds[2], exists = is_left | (right < bounds[3]);
            return Spot{{Index(select(exists, select(is_left, left, right), 0)), group_[1]},
                        exists};
        });
    }

    /// Runs `network` on each thread's words, which are `1 << low_bit` slots apart. Blocks of
    /// `1 << stage` slots rise and fall in turn, except that a whole row rises.
    void compare(Value stage, Value low_bit, const std::vector<std::pair<int, int>>& network) {
        const int items = 1 << item_bits_;
        const Value distance = 1 << low_bit, below = thread() & (distance - 1);
        const Value first = ((thread() - below) << item_bits_) + below;
        const Value falls = differ((first & row_mask_) >> stage & 1, 0);
        const Value step = select(falls, -distance, distance);
        Value slot = select(falls, first + distance * (items - 1), first);
        std::vector<Index> addresses;
        std::vector<Value> words;
        for (int item = 0; item < items; ++item, slot = slot + step) {
            addresses.push_back(address(slot));
            words.push_back(builder_.load(words_, addresses.back(), 1));
        }
        for (const auto& [low, high] : network) {
            const Value a = words[low], b = words[high];
            words[low] = minimum(a, b);
            words[high] = maximum(a, b);
        }
        for (int item = 0; item < items; ++item)
            builder_.store(words_, addresses[item], words[item]);
        wait();
    }

    /// Sorts blocks of `1 << stage` slots that rise and then fall. The last round may repeat some
    /// steps, which changes nothing.
    void merge(Value stage) {
        std::vector<std::pair<int, int>> halvings;
        for (int distance = 1 << (item_bits_ - 1); distance > 0; distance /= 2)
            for (int low = 0; low < 1 << item_bits_; ++low)
                if ((low & distance) == 0) halvings.emplace_back(low, low + distance);
        builder_.loop(
            0, Index(stage),
            [&](const Index& done) {
                compare(stage, maximum(stage - value(done) - item_bits_, 0), halvings);
            },
            item_bits_);
    }

    DType type_;
    Shape shape_;
    int threads_, item_bits_, tile_;
    PortTracer tracer_;
    ir::Builder& builder_;
    int words_;
    std::vector<Index> group_;
    Value row_bits_, row_mask_;
};

}  // namespace

int64_t sorted_tile(DType type, const Target& target) {
    return threads_for(type, target) << most_item_bits;
}

Launch sort_tiles(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    return SortSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule
