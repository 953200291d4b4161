// Masks as words of 32 bits, and the places of those bits. Compaction goes through them, so that a
// mask is computed once and its second reading is tiny.
#include "schedule/ports.hpp"
#include "schedule/routines.hpp"

#include <bit>

namespace flashover::schedule {
namespace {

using ir::Scalar;

Position with_first(Position position, const Index& first) {
    position[0] = first;
    return position;
}

Value pack_one_by_one(PortTracer& tracer, const Position& word) {
    ir::Builder& builder = tracer.builder;
    const Variable bits(builder.integer(Scalar::U32, 0));
    builder.loop(0, builder.least(32, tracer.length(0, 0) - word[0] * 32), [&](const Index& bit) {
        const Value holds = is_true(tracer.read(0, {with_first(word, word[0] * 32 + bit)})[0]);
        bits.set(bits.value() | (convert(holds, Scalar::U32) << bit.value(builder, Scalar::U32)));
    });
    return bits.value();
}

/// A subgroup votes on several words, and each of its first threads keeps one.
int64_t pack_by_subgroups(PortTracer& tracer) {
    ir::Builder& builder = tracer.builder;
    Shape runs = tracer.body.routine.domain;
    const auto run = static_cast<int64_t>(std::min<uint64_t>(std::bit_ceil<uint64_t>(runs[0]), 16));
    runs[0] = divide_up(runs[0], run);
    const int subgroups = builder.target().group_threads / 32;
    const std::pair<Index, Index> thread = builder.thread().divide(builder, 32);
    const Index& lane = thread.second;
    Position word = tracer.digits(builder.least(builder.group() * subgroups + thread.first,
                                                tracer.number(elements(runs) - 1)),
                                  runs);
    const Index first = word[0] * run, length = tracer.length(0, 0);
    const std::vector<Index> xs = positions(first * 32 + lane, run, 32);
    std::vector<Position> places;
    for (const Index& x : xs) places.push_back(with_first(word, builder.least(x, length - 1)));
    const Values mask = tracer.read(0, places);
    Value own = builder.integer(Scalar::U32, 0);
    for (int i = 0; i < run; ++i) {
        const Value bits = vote(is_true(mask[i]) & builder.less(xs[i], length));
        own = select(equal(lane.value(builder), i), bits, own);
    }
    const Value is_kept = builder.less(lane, builder.least(run, tracer.length(1, 0) - first));
    builder.when(is_kept, [&] {
        tracer.write(1, {with_first(word, first + lane)}, {{DType::U32, own}});
    });
    return divide_up(elements(runs), subgroups);
}

enum ExpandPort { Words, Ends, Places };

Value read_one(PortTracer& tracer, int port, const Index& at) {
    return tracer.read(port, {{at}})[0].real;
}

void write_place(PortTracer& tracer, const Index& to, const Index& word, Value bit) {
    const Scalar scalar = ir::stored_scalar(tracer.type(Places));
    tracer.write(
        Places, {{to}},
        {{tracer.type(Places), word.value(tracer.builder, scalar) * 32 + convert(bit, scalar)}});
}

/// A thread takes one bit of each of a few words, so that neighbours write side by side.
int64_t expand_by_threads(PortTracer& tracer) {
    constexpr int64_t run = 8;
    ir::Builder& builder = tracer.builder;
    const int threads = builder.target().group_threads;
    const Index count = tracer.length(Words, 0);
    const Value item = (builder.group() * threads + builder.thread()).value(builder);
    const Value bit = convert(item & 31, Scalar::U32);
    const std::vector<Index> words = positions(Index(item >> 5) * run, run);
    std::vector<Position> inside;
    for (const Index& word : words) inside.push_back({builder.least(word, count - 1)});
    const Values bits = tracer.read(Words, inside), ends = tracer.read(Ends, inside);
    for (int i = 0; i < run; ++i) {
        const Value later = bits[i].real >> bit;
        builder.when(differ(later & 1, 0) & builder.less(words[i], count), [&] {
            const Index end(convert(ends[i].real, builder.index_scalar()));
            write_place(tracer, end - Index(convert(count_bits(later), builder.index_scalar())),
                        words[i], bit);
        });
    }
    return divide_up(32 * divide_up(tracer.shape(Words)[0], run), threads);
}

/// The places of the bits of each byte, eight to a row.
int tabulate_bytes(ir::Builder& builder, Value is_wanted) {
    const int table = builder.memory({ir::Memory::Kind::Scratch, Scalar::U8, 256 * 8});
    builder.when(is_wanted, [&] {
        builder.loop(0, 256, [&](const Index& byte) {
            Index to = byte * 8;
            for (int bit = 0; bit < 8; ++bit) {
                builder.store(table, to, builder.integer(Scalar::U8, bit));
                to = Index(to.value(builder) + ((byte.value(builder) >> bit) & 1));
            }
        });
    });
    return table;
}

/// In a dense stretch, each byte writes a whole vector and the next overwrites the excess.
int64_t expand_by_vectors(PortTracer& tracer) {
    constexpr int64_t share = 4096;
    ir::Builder& builder = tracer.builder;
    auto wide = [&](Value count) { return Index(convert(count, builder.index_scalar())); };
    auto start_of = [&](const Index& word, Value bits) {
        return wide(read_one(tracer, Ends, word)) - wide(count_bits(bits));
    };
    const Index first = builder.group() * share,
                end = builder.least(first + share, tracer.length(Words, 0));
    const Index start = start_of(first, read_one(tracer, Words, first)),
                limit = wide(read_one(tracer, Ends, end - 1));
    const Value is_dense = builder.less(end - first + 256, limit - start);
    const int table = tabulate_bytes(builder, is_dense);
    builder.loop(first, end, [&](const Index& word) {
        const Value bits = read_one(tracer, Words, word);
        Index to = start_of(word, bits);
        auto by_bits = [&, to] {
            const Variable rest(bits);
            builder.loop(to, to + wide(count_bits(bits)), [&](const Index& place) {
                write_place(tracer, place, word, trailing_zeros(rest.value()));
                rest.set(rest.value() & (rest.value() - 1));
            });
        };
        auto by_bytes = [&] {
            for (int shift = 0; shift < 32; shift += 8) {
                const Value byte = (bits >> shift) & 255;
                write_place(tracer, to + Index::lane_numbers(8), word,
                            convert(builder.load(table, wide(byte) * 8, 8), Scalar::U32) + shift);
                to += wide(count_bits(byte));
            }
        };
        // The vector needs a second place to go, as an axis of one ignores its index.
        if (tracer.shape(Places)[0] == 1) return by_bits();
        builder.when(is_dense & builder.at_most(to + 32, limit), by_bytes, by_bits);
    });
    return divide_up(tracer.shape(Words)[0], share);
}

}  // namespace

Launch pack_bits(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    PortTracer tracer(body, slots, target, target.group_threads);
    ir::Builder& builder = tracer.builder;
    const int64_t work = elements(tracer.shape(0));
    if (target.subgroup_threads == 32)
        return tracer.finish("pack", pack_by_subgroups(tracer), work);
    const int64_t groups =
        tracer.for_each_point(body.routine.domain, 1024, [&](const Position& word) {
            auto keep = [&](Value bits) { tracer.write(1, {word}, {{DType::U32, bits}}); };
            if (target.has_thread_groups || tracer.shape(0)[0] < 32)
                return keep(pack_one_by_one(tracer, word));
            // The last word of a row steps back, and drops the bits that the one before has.
            const Index first = builder.least(word[0] * 32, tracer.length(0, 0) - 32);
            const Value mask =
                is_true(tracer.read(0, {with_first(word, first + Index::lane_numbers(32))})[0]);
            keep(vote(splat(mask, 32)) >> (word[0] * 32 - first).value(builder, Scalar::U32));
            tracer.prefetch(0, with_first(word, first + 1024));
        });
    return tracer.finish("pack", groups, work);
}

Launch expand_bits(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    PortTracer tracer(body, slots, target, target.group_threads);
    const int64_t groups =
        target.has_thread_groups ? expand_by_threads(tracer) : expand_by_vectors(tracer);
    return tracer.finish("expand", groups, 32 * elements(tracer.shape(Words)));
}

}  // namespace flashover::schedule
