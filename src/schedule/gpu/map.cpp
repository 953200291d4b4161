// The domain is numbered straight through, so short rows waste no threads. Each thread keeps
// several loads in flight: four adjacent elements where they are aligned, else points a group
// apart.
#include "schedule/gpu/schedules.hpp"

#include <algorithm>

namespace flashover::schedule::gpu {
namespace {

struct Shares {
    int64_t width = 1;  // adjacent points along the first axis
    int64_t rows = 1;   // and along the second
    int64_t count = 1;  // such blocks, a group apart
};

Shares choose_shares(const Body& body) {
    const Axes terms = body.reachable();
    const Extents extents = tile_extents(body);
    const Interleave interleave = find_interleave(body, body.domain[0]);
    if (interleave.count > 1 && body.domain.size() == 1) return {.count = interleave.count};

    const bool can_widen = extents[0] % 4 == 0 || (body.domain.size() == 1 && extents[0] > 4);
    const bool is_wide = can_widen && body.domain[0] != body.segments.part_axis;
    if (shares_across_rows(body)) return {is_wide ? 4 : 1, extents[1] % 4 == 0 ? 4 : 1};
    // With few points, more threads finish sooner than longer ones.
    const int64_t work = body.work(terms, set_of(body.domain));
    if (body.points(body.domain) * work < 1 << 16) return {};
    if (is_wide && moves_in_quads(body, terms, body.domain[0], true)) return {.width = 4};
    if (!body.folded.empty() || work > 256)
        return {.count =
                    body.segments.part_axis < 0 && body.points(body.domain) >= 1 << 20 ? 4 : 1};
    return {.count = 4};
}

/// A transposed load passes through a tile, so that both its reads and the writes coalesce.
bool stage_transposes(Body& body) {
    const Axes loads = prepare_transpose(body);
    for (int id : loads) {
        const Term load = body.terms[id];
        Term stage{.kind = Term::Kind::Stage, .type = load.type, .operands = {body.add(load)}};
        for (int axis : {body.domain[0], body.domain[1]})
            stage.bounds.push_back({Affine::along(axis), body.extents[axis]});
        stage.depends = load.depends;
        body.terms[id] = stage;
    }
    return !loads.empty();
}

}  // namespace

int64_t outputs_per_thread(const Body& body) {
    const Shares shares = choose_shares(body);
    return shares.width * shares.rows * shares.count;
}

bool moves_in_quads(const Body& body, const Axes& terms, int axis, bool with_outputs) {
    auto is_aligned = [&](const Affine& position) {
        if (position.step(axis) == 0) return true;
        bool aligned = position.step(axis) == 1 && position.offset % 4 == 0;
        for (int other = 0; other < count_of(position.steps); ++other)
            aligned = aligned && (other == axis || position.step(other) % 4 == 0);
        return aligned;
    };
    return std::ranges::all_of(body.of_kind(terms, Term::Kind::Load),
                               [&](int id) { return is_aligned(body.terms[id].position); }) &&
           (!with_outputs || is_aligned(body.outputs[0].position));
}

Launch map(Body body, const std::vector<Slot>& slots, const Target& target) {
    const bool is_turned = body.extents[body.domain[0]] >= 8 && stage_transposes(body);
    if (is_tiled(body)) return tile(body, is_turned, slots, target);

    const Shares shares = choose_shares(body);
    const int threads = target.group_threads;
    Tracer tracer(body, slots, target, threads);
    ir::Builder& builder = tracer.builder;
    const Axes& domain = body.domain;
    Shape counts;
    for (int axis : domain) counts.push_back(body.extents[axis]);
    const int64_t left_over = counts[0] % shares.width;
    counts[0] /= shares.width;
    if (shares.rows > 1) counts[1] /= shares.rows;

    // Writing part of a memory sector is slow. So rows that start anywhere are shifted until each
    // subgroup's stores line up, and the threads left over repeat the row's ends.
    const Output& output = body.outputs[0];
    const bool is_dense = domain.size() > 1 && output.position.offset == 0 &&
                          output.position.step(domain[1]) == counts[0];
    const bool realigns = shares.width == 1 && counts[0] >= 512 &&
                          output.position.step(domain[0]) == 1 && !is_dense &&
                          !tracer.rows_align(output, 8);
    if (realigns) counts[0] = round_up(counts[0] + 31, 32);

    auto block_at = [&](const Index& item) {
        std::vector<Index> digits = tracer.digits(item, counts);
        if (realigns) {
            Point start = tracer.origin();
            for (size_t place = 1; place < domain.size(); ++place)
                start[domain[place]] = digits[place] * (place == 1 ? shares.rows : 1);
            const Index lead(tracer.address(output.slot, output.position, start).value(builder) &
                             31);
            digits[0] =
                builder.least(builder.most(digits[0] - lead, 0), tracer.extent(domain[0]) - 1);
        }
        Block block{tracer.origin()};
        for (size_t place = 0; place < domain.size(); ++place) {
            const int64_t length = place == 0 ? shares.width : place == 1 ? shares.rows : 1;
            block = spread(block, domain[place], positions(digits[place] * length, length));
        }
        return block;
    };
    const Index first = builder.group() * (threads * shares.count) + builder.thread();
    const Index items = tracer.number(elements(counts));
    auto store_all = [&] {
        Block all;
        for (const Index& item : positions(first, shares.count, threads))
            for (Point& point : block_at(item)) all.push_back(std::move(point));
        tracer.store_outputs(all);
    };
    auto store_rest = [&] {
        if (shares.count > 1) {
            builder.loop(
                first, items, [&](const Index& item) { tracer.store_outputs(block_at(item)); },
                threads);
        } else if (left_over > 0) {
            const Index x = items * shares.width + first - items;
            builder.when(builder.less(x, tracer.extent(domain[0])),
                         [&] { tracer.store_outputs(spread({tracer.origin()}, domain[0], {x})); });
        }
    };
    builder.when(builder.less(first + (shares.count - 1) * threads, items), store_all, store_rest);
    Launch launch =
        tracer.finish("map", divide_up(elements(counts) + left_over, threads * shares.count));
    // A block of heavy steps would take so many registers that one group ran alone.
    if (shares_across_rows(body) &&
        body.work(body.reachable(), set_of(domain) | set_of(body.folded)) > 32)
        launch.kernel.resident_groups = 2;
    return launch;
}

}  // namespace flashover::schedule::gpu
