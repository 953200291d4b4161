#include "schedule/cpu/short_rows.hpp"

#include <algorithm>
#include <bit>

namespace flashover::schedule::cpu {
namespace {

using Kind = Term::Kind;

constexpr int64_t cache_line = 64;

}  // namespace

bool has_short_rows(const Body& body) {
    const int axis = body.domain[0];
    const int64_t length = body.extents[axis];
    if (body.domain.size() < 2 || !body.folded.empty() || is_tiled(body) || length < 4 ||
        length > 16 || !std::has_single_bit(static_cast<uint64_t>(length)))
        return false;
    return std::ranges::all_of(body.reachable(), [&](int id) {
        const Term& term = body.terms[id];
        if (term.kind == Kind::Load) return term.position.step(axis) >> 1 == 0;
        if (term.function != nullptr) return term.function->cost <= 4;
        if (term.kind == Kind::Gather)
            return std::none_of(term.operands.begin() + 1, term.operands.end(), [&](int index) {
                return (body.terms[index].depends & only(axis)) != 0;
            });
        return term.reducer == nullptr || term.is_unrolled;
    });
}

Extents stack_short_rows(const Body& body) {
    const Extents extents = tile_extents(body);
    const int64_t points = body.work(body.reachable(), set_of(body.domain)) < 8 ? 64 : 16;
    const auto most = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(extents[1])));
    return {extents[0], std::min(points / extents[0], most), extents[2] <= 4 ? extents[2] : 1};
}

bool can_stream_stack(const Tracer& tracer, const Extents& shape) {
    const Body& body = tracer.body;
    const int64_t length = shape[0], run = length * shape[1];
    int64_t bytes = 0;
    bool fills_lines = body.extents[body.domain[1]] % shape[1] == 0;
    for (const Output& output : body.outputs) {
        const Affine& position = output.position;
        const int64_t size = size_of(body.terms[output.term].type);
        bytes += body.points(body.domain) * size;
        fills_lines = fills_lines && length * size >= 16 && run * size % cache_line == 0 &&
                      position.step(body.domain[0]) == 1 &&
                      position.step(body.domain[1]) == length &&
                      tracer.rows_align(output, length) && position.offset % run == 0;
        for (size_t place = 2; place < body.domain.size(); ++place)
            fills_lines = fills_lines && position.step(body.domain[place]) % run == 0;
    }
    const int64_t least = tracer.builder.target().streaming_bytes;
    return fills_lines && least > 0 && bytes >= least;
}

Extents short_axes_to_weave(const Body& body, const std::vector<Pass>& passes) {
    constexpr int64_t longest = 4, most_work = 256;
    Extents whole{1, 1, 1};
    if (passes.size() > 1 || !body.folded.empty()) return whole;
    const Extents extents = tile_extents(body);
    const Affine& output = body.outputs[0].position;
    int64_t work = body.work(body.reachable(), set_of(body.domain));
    for (int place = 1; place < std::min(tile_rank, count_of(body.domain)); ++place) {
        const int64_t length = extents[place];
        if (length > longest || passes[0].interior[place].width() + 1 < length ||
            std::abs(output.step(body.domain[place])) > std::abs(output.step(body.domain[0])) ||
            work * length > most_work)
            continue;
        whole[place] = length;
        work *= length;
    }
    return whole;
}

void prefetch_gathered_rows(Tracer& tracer, const Block& block, const Extents& shape) {
    constexpr int64_t ahead = 16;
    const Body& body = tracer.body;
    const int rows = body.domain[1];
    for (int id : body.of_kind(body.reachable(), Kind::Gather)) {
        const Term& gather = body.terms[id];
        const Term& load = body.terms[gather.operands[0]];
        const AxisSet folded = gather.depends & ~set_of(body.domain);
        if (load.kind != Kind::Load || (gather.depends & only(rows)) == 0 ||
            body.points(folded) > unrolled_fold || body.extents[rows] <= ahead)
            continue;
        Block points = block;
        for (int axis = 0; axis < count_of(body.extents); ++axis)
            if ((folded & only(axis)) != 0)
                points = spread(points, axis, positions(0, body.extents[axis]));
        for (const Point& point : points) {
            int64_t offset = 0;
            for (int axis = 0; axis < count_of(point); ++axis)
                offset += load.position.step(axis) * (point[axis] - points[0][axis]).constant();
            if (offset * size_of(load.type) % cache_line != 0) continue;

            // The indices may be loads themselves, so the later block stays within the domain.
            Point later = point;
            later[rows] +=
                tracer.builder.least(block[0][rows] + ahead, tracer.extent(rows) - shape[1]) -
                block[0][rows];
            for (size_t place = 0; place < gather.axes.size(); ++place) {
                const Value index = tracer.evaluate(gather.operands[place + 1], {later})[0].real;
                later[gather.axes[place]] = Index(convert(index, tracer.builder.index_scalar()));
            }
            tracer.prefetch({gather.operands[0]}, later);
        }
    }
}

}  // namespace flashover::schedule::cpu
