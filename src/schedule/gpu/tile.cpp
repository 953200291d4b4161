// Threads share out each pass's region in blocks. A block that lies in the interior tests no
// bounds; any other takes a slower path that does.
#include "schedule/gpu/schedules.hpp"
#include "schedule/window.hpp"

#include <algorithm>
#include <bit>

namespace flashover::schedule::gpu {
namespace {

using Corner = std::array<Index, tile_rank>;
using Kind = Term::Kind;

/// A pass that only brings elements in from memory.
bool is_fill(const Body& body, const Pass& pass) {
    return !pass.stages.empty() && std::ranges::none_of(pass.terms, [&](int id) {
        return body.terms[id].kind == Kind::Stage || body.terms[id].kind == Kind::Window;
    });
}

/// How many neighbours a pass reads, if it makes one result by much arithmetic on all of them.
int network_size(const Body& body, const Pass& pass) {
    const size_t results = pass.stages.empty() ? body.outputs.size() : pass.stages.size();
    const bool is_network = results == 1 && body.of_kind(pass.terms, Kind::Window).empty() &&
                            body.work(pass.terms, set_of(body.domain)) >= 100;
    return is_network ? count_of(body.of_kind(pass.terms, Kind::Shift)) : 0;
}

/// The size of the tile, and of each pass's blocks.
struct Sizes {
    Extents tile{};
    int threads = 0;
    bool is_line = false;  // a thread takes all its blocks together, a round of threads apart
    bool is_turned = false;
    std::vector<Pass> passes;

    Sizes(const Body& body, bool turned, bool is_rim, const Target& target)
        : is_turned(turned), passes(find_passes(body)) {
        const Extents extents = tile_extents(body), halo = widest_halo(passes);
        const bool is_chain = passes.size() > 2;
        tile = {64, 64, 1};
        if (is_rim)
            tile = {rim_tile, rim_tile, 1};
        else if (halo[2] > 0)
            tile = {32, 16, 8};
        else if (halo[1] == 0 && !turned && extents[0] >= 1024)
            tile = {passes.size() > 1 ? 3072 : 512, 1, 1};  // only stages repay a long one
        for (int place = 0; place < tile_rank; ++place)
            while (tile[place] >= 2 * extents[place] && tile[place] > 1) tile[place] /= 2;
        is_line = tile[1] * tile[2] == 1 && halo[1] + halo[2] == 0;
        for (int longest = 0;; tile[longest] /= 2) {
            threads = std::min(target.group_threads, is_line ? 128 : 256);
            passes.back().block = choose_block(body, passes.back(), is_chain);
            threads = static_cast<int>(
                std::min<int64_t>(threads, round_up(elements(counts(passes.back())), 32)));
            for (Pass& pass : passes) pass.block = choose_block(body, pass, is_chain);
            // Rows are worth twice as much, because they coalesce.
            longest = tile[0] > 2 * std::max(tile[1], tile[2]) ? 0 : tile[1] >= tile[2] ? 1 : 2;
            if (arena(body).bytes() <= target.scratch_bytes || tile[longest] == 1) return;
        }
    }

    Extents choose_block(const Body& body, const Pass& pass, bool is_chain) const {
        const int64_t quad = std::min<int64_t>(4, tile[0]);
        const bool is_aligned =
            moves_in_quads(body, pass.terms, body.domain[0], pass.stages.empty());
        if (is_turned)
            return is_aligned || !pass.stages.empty()
                       ? Extents{quad, 1, 1}
                       : Extents{1, std::min<int64_t>(8, tile[1]), 1};
        // Twelve apart, threads' quads fall in different banks, as they do four apart.
        if (is_line)
            return {pass.taps[0] == 1                         ? 1
                    : pass.taps[0] >= 32 && tile[0] % 12 == 0 ? 12
                                                              : quad,
                    1, 1};

        const int64_t height = tile[1] + pass.halo[1].width(),
                      depth = tile[2] + pass.halo[2].width();
        auto rows = [&](int64_t most) {
            return divide_up(height, divide_up(height, std::max<int64_t>(most, 1)));
        };
        const auto loads = static_cast<int>(std::ranges::count_if(
            body.of_kind(pass.terms, Kind::Load),
            [&](int id) { return (body.terms[id].depends & only(body.domain[0])) != 0; }));
        if (is_fill(body, pass)) {
            // It waits on memory once a round, so it takes as few rounds as registers allow.
            const int64_t columns = (tile[0] + pass.halo[0].width()) * depth;
            const int64_t enough = divide_up(height, std::max<int64_t>(threads / columns, 1));
            return {1, rows(std::min<int64_t>(enough, 40 / std::max(loads, 1))), 1};
        }
        // A network over a wide window shares most down a column, and there needs few registers.
        if (network_size(body, pass) >= 24) return {1, rows(16), 1};
        // Quads pay only where memory is aligned for them, or where a long window shares them.
        const bool suits_quads = is_aligned && (pass.halo[0].low % 4 == 0 || loads == 0);
        const bool has_plane = pass.taps[0] > 1 && pass.taps[1] * pass.taps[2] > 1;
        const bool takes_quads = has_plane
                                     ? suits_quads && has_small_plane(pass.taps[0], pass.taps[1])
                                     : suits_quads || pass.taps[0] > 8;
        const int64_t width = takes_quads ? quad : 1;

        // As many points as there are registers for.
        const int windows = count_of(body.of_kind(pass.terms, Kind::Window));
        const int results = pass.stages.empty() ? count_of(body.outputs) : count_of(pass.stages);
        const int64_t most = has_plane && !is_chain && pass.taps[1] * pass.taps[2] > 8 ? 32 : 16;
        const int64_t points = most / static_cast<int64_t>(std::bit_floor<uint64_t>(
                                          std::max({windows, results, loads / 2, 1})));
        const int64_t planes =
            pass.taps[2] > 1 && width == 1 && !has_small_plane(pass.taps[0], pass.taps[1])
                ? std::min<int64_t>(4, depth)
                : 1;
        return {width, rows(std::min<int64_t>(points / width / planes, has_plane ? 32 : 8)),
                planes};
    }

    Shape counts(const Pass& pass) const {
        Shape blocks;
        for (int place = 0; place < tile_rank; ++place)
            blocks.push_back(divide_up(tile[place] + pass.halo[place].width(), pass.block[place]));
        return blocks;
    }

    Arena arena(const Body& body) const {
        std::vector<Pass> rounded = passes;
        for (Pass& pass : rounded)
            pass.block[0] *= is_line && counts(pass)[0] > threads ? threads : 1;
        // Threads that write down a column must land in different banks.
        return {body, rounded, tile, [&](int64_t length, DType) {
                    return (divide_up(length, 4) | (is_turned ? 1 : 0)) * 4;
                }};
    }
};

Corner digits(ir::Builder& builder, Index flat, const Shape& counts, bool is_turned) {
    Corner digits;
    for (int place : {is_turned ? 1 : 0, is_turned ? 0 : 1, 2}) {
        if (counts[place] > 1) std::tie(flat, digits[place]) = flat.divide(builder, counts[place]);
    }
    return digits;
}

Value contains(ir::Builder& builder, const Box& box, const Corner& corner, const Extents& shape) {
    Value holds = builder.truth(true);
    for (int place = 0; place < tile_rank; ++place) {
        holds = holds & builder.at_most(box[place].begin, corner[place]);
        holds = holds & builder.at_most(corner[place] + shape[place], box[place].end);
    }
    return holds;
}

class Sweep {
public:
    Sweep(Tracer& tracer, const Sizes& sizes, const Group& group, const Pass& pass,
          const std::map<int, Tile>& tiles)
        : tracer_(tracer), builder_(tracer.builder), sizes_(sizes), group_(group), pass_(pass),
          tiles_(tiles), counts_(sizes.counts(pass)),
          repeats_(sizes.is_line ? divide_up(counts_[0], sizes.threads) : 1),
          spacing_(sizes.threads * pass.block[0]), region_(group.region(pass)) {}

    void run() {
        // Blocks may overhang the region, because the arena leaves them room.
        Box whole = group_.tile();
        for (int place = 0; place < tile_rank && !pass_.stages.empty(); ++place) {
            const int64_t length = repeats_ > 1 && place == 0 ? repeats_ * spacing_
                                                              : counts_[place] * pass_.block[place];
            whole[place].begin += pass_.halo[place].low;
            whole[place].end = whole[place].begin + length;
        }
        const Box fast = group_.clip(group_.clip(whole, pass_.bounds), pass_.interior);
        Extents reach = pass_.block;
        reach[0] += (repeats_ - 1) * spacing_;

        auto run_item = [&](const Index& item) {
            Corner corner =
                digits(builder_, item, counts_, sizes_.is_turned && !pass_.stages.empty());
            for (int place = 0; place < tile_rank; ++place)
                corner[place] = whole[place].begin + corner[place] * pass_.block[place];
            builder_.when(
                contains(builder_, fast, corner, reach),
                [&] { run_pass(tracer_, pass_, tiles_, block_at(corner)); },
                [&] { is_fill(tracer_.body, pass_) ? fill_clamped(corner) : one_by_one(corner); });
        };
        const int64_t items = divide_up(elements(counts_), repeats_);
        if (repeats_ > 1 || items == sizes_.threads) return run_item(builder_.thread());
        builder_.loop(builder_.thread(), items, run_item, sizes_.threads);
    }

private:
    Block block_at(const Corner& corner) const {
        Block block;
        for (const Index& x : positions(corner[0], repeats_, spacing_))
            for (Point& point : group_.block({x, corner[1], corner[2]}, pass_.block))
                block.push_back(std::move(point));
        return block;
    }

    /// Moves each point inside rather than branch on it, so that a few loads still overlap.
    void fill_clamped(const Corner& corner) {
        const Axes& domain = tracer_.body.domain;
        const int along = pass_.block[1] > 1 ? 1 : 0;
        const int64_t total = repeats_ * pass_.block[1], step = along == 0 ? spacing_ : 1;
        const int64_t together = divide_up(total, divide_up(total, 6));
        Value is_needed = builder_.truth(true);
        for (const Range& range : region_)
            is_needed = is_needed & builder_.less(range.begin, range.end);
        auto fill_from = [&](const Index& start) {
            const Index first = corner[along] + builder_.least(start, total - together) * step;
            Block block;
            for (const Index& position : positions(first, together, step)) {
                Corner own = corner;
                own[along] = position;
                for (Point& point : group_.block(own, {pass_.block[0], 1, 1}))
                    block.push_back(std::move(point));
            }
            Block moved = block;
            for (Point& point : moved) {
                for (int place = 0; place < std::min(tile_rank, count_of(domain)); ++place) {
                    Index& position = point[domain[place]];
                    position = builder_.least(builder_.most(position, region_[place].begin),
                                              region_[place].end - 1);
                }
            }
            for (int stage : pass_.stages)
                tracer_.fill(stage, tiles_.at(stage), block, tracer_.evaluate(stage, moved));
        };
        tracer_.bounds = Bounds::Clamp;
        builder_.when(is_needed, [&] { builder_.loop(0, total, fill_from, together); });
        tracer_.bounds = Bounds::Hold;
    }

    void one_by_one(const Corner& corner) {
        const Shape shape(pass_.block.begin(), pass_.block.end());
        tracer_.bounds = Bounds::Branch;
        builder_.loop(0, elements(shape) * repeats_, [&](const Index& which) {
            Corner point = digits(builder_, which, shape, false);
            if (repeats_ > 1) point[0] += which.divide(builder_, shape[0]).first * spacing_;
            for (int place = 0; place < tile_rank; ++place) point[place] += corner[place];
            builder_.when(contains(builder_, region_, point, {1, 1, 1}), [&] {
                run_pass(tracer_, pass_, tiles_, group_.block(point, {1, 1, 1}));
            });
        });
        tracer_.bounds = Bounds::Hold;
    }

    Tracer& tracer_;
    ir::Builder& builder_;
    const Sizes& sizes_;
    const Group& group_;
    const Pass& pass_;
    const std::map<int, Tile>& tiles_;
    Shape counts_;
    int64_t repeats_, spacing_;
    Box region_;
};

Launch run_tiles(const Body& body, bool is_turned, const std::optional<Region>& hole,
                 const std::vector<Slot>& slots, const Target& target) {
    const Sizes sizes(body, is_turned, hole.has_value(), target);
    Tracer tracer(body, slots, target, sizes.threads);
    const Group group(tracer, sizes.tile, true, 1, hole);
    const std::map<int, Tile> tiles = sizes.arena(body).declare(tracer, group.tile());
    for (const Pass& pass : sizes.passes) {
        Sweep(tracer, sizes, group, pass, tiles).run();
        for (int stage : pass.stages) tracer.read_from(stage, tiles.at(stage));
        if (!pass.stages.empty()) tracer.builder.barrier();
    }
    Launch launch = tracer.finish("tile", group.count());
    // While one group waits at a barrier, others must be there to run.
    const int resident_threads = network_size(body, sizes.passes.back()) > 32 ? 512 : 1024;
    if (!sizes.is_line) launch.kernel.resident_groups = resident_threads / sizes.threads;
    return launch;
}

}  // namespace

Launch tile(const Body& body, bool is_turned, const std::vector<Slot>& slots,
            const Target& target) {
    return run_tiles(body, is_turned, {}, slots, target);
}

Launch tile_rim(const Body& body, const Region& hole, const std::vector<Slot>& slots,
                const Target& target) {
    return run_tiles(body, false, hole, slots, target);
}

}  // namespace flashover::schedule::gpu
