#include "schedule/cpu/vectors.hpp"

#include <algorithm>

namespace flashover::schedule::cpu {

Vectors choose_vectors(const Body& body, const Axes& terms, const Target& target, int registers,
                       int64_t room) {
    int narrowest = 8, widest = 1;
    for (int id : terms) {
        const Term& term = body.terms[id];
        // Constants stay in one lane, and coordinates are soon narrowed.
        if (term.operands.empty() && term.kind != Term::Kind::Load && count_of(terms) > 1) continue;
        // A comparison that is not stored stays a mask, as wide as what it compared.
        const bool is_mask =
            term.type == DType::B8 && term.kind == Term::Kind::Apply &&
            std::ranges::find(body.outputs, id, &Output::term) == body.outputs.end();
        if (is_mask) continue;
        narrowest = std::min(narrowest, size_of(ir::stored_scalar(term.type)));
        widest = std::max(widest, size_of(ir::working_scalar(term.type)));
    }
    Vectors vectors{target.vector_bytes / widest, registers};
    // Narrowing is cheapest two registers at a time.
    if (narrowest < widest && registers > 1) vectors = {2 * vectors.lanes, registers / 2};
    while (vectors.width() > room) (vectors.count > 1 ? vectors.count : vectors.lanes) /= 2;
    return vectors;
}

bool can_stream(const Body& body, const Target& target, int axis, int64_t width) {
    int64_t bytes = 0;
    for (const Output& output : body.outputs) {
        const int size = size_of(body.terms[output.term].type);
        const Affine& position = output.position;
        // A cache line that is partly streamed costs more than it saves.
        if (position.step(axis) != 1 || width * size % 64 != 0) return false;
        // Rows are aligned by the first output alone.
        if ((position.offset - body.outputs[0].position.offset) % width != 0) return false;
        if (body.extents[axis] % width != 0 && body.extents[axis] < 7 * width) return false;
        bytes += body.points(body.domain) * size;
    }
    return target.streaming_bytes > 0 && bytes >= target.streaming_bytes;
}

Index for_each_vectors(ir::Builder& builder, const Index& begin, const Index& end, Vectors vectors,
                       Interleave interleave,
                       const std::function<void(const std::vector<Index>&)>& visit) {
    const int64_t span = interleave.count > 1 ? interleave.period() : vectors.width();
    const Index rounds = (end - begin).divide(builder, span).first;
    builder.loop(0, rounds, [&](const Index& round) {
        const Index first = begin + round * (vectors.are_apart ? vectors.lanes : span) +
                            Index::lane_numbers(vectors.lanes);
        if (vectors.are_apart) {
            std::vector<Index> streams;
            for (int64_t which = 0; which < vectors.count; ++which)
                streams.push_back(first + rounds * (which * vectors.lanes));
            return visit(streams);
        }
        if (interleave.count == 1) return visit(positions(first, vectors.count, vectors.lanes));
        builder.loop(0, interleave.stride / vectors.lanes, [&](const Index& vector) {
            visit(positions(first + vector * vectors.lanes, interleave.count, interleave.stride));
        });
    });
    return begin + rounds * span;
}

}  // namespace flashover::schedule::cpu
