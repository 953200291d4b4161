// Each pass covers its interior with blocks of vectors that test no bounds, and what is left one
// point at a time. The last block of a row steps back over the one before, so nothing is masked.
#include "schedule/cpu/schedules.hpp"
#include "schedule/cpu/short_rows.hpp"
#include "schedule/cpu/vectors.hpp"
#include "schedule/tiling.hpp"

#include <algorithm>

namespace flashover::schedule::cpu {
namespace {

using Corner = std::array<Index, tile_rank>;
using Kind = Term::Kind;

/// What it costs to compute the terms that move with `axis`, or zero if a load strides along it.
int64_t work_along(const Body& body, int axis) {
    Axes moving;
    for (int id : body.reachable()) {
        const Term& term = body.terms[id];
        if (term.kind == Kind::Load && std::abs(term.position.step(axis)) > 1 &&
            (term.depends & set_of(body.folded)) != 0)
            return 0;
        if ((term.depends & only(axis)) != 0) moving.push_back(id);
    }
    return body.work(moving, set_of(body.domain));
}

/// Puts the lanes on another axis when the first is too short to fill them, or has less to compute.
void choose_lane_axis(Body& body) {
    if (has_short_rows(body)) return;
    int best = body.domain[0];
    if (shares_across_rows(body) && work_along(body, body.domain[1]) > work_along(body, best))
        best = body.domain[1];
    const int choices =
        is_tiled(body) ? std::min(tile_rank, count_of(body.domain)) : count_of(body.domain);
    for (int place = 1; place < choices && body.extents[best] < 8; ++place) {
        const int axis = body.domain[place];
        if (axis != body.segments.part_axis && body.extents[axis] > body.extents[best]) best = axis;
    }
    move_axis(body, best, 0);
}

/// Whether every row gathers at the same places along it, so that a block finds those once.
bool gathers_alike_in_rows(const Body& body, const Pass& pass) {
    return body.domain.size() > 1 &&
           std::ranges::any_of(body.of_kind(pass.terms, Kind::Gather), [&](int id) {
               return body.terms[body.terms[id].operands[1]].depends == only(body.domain[0]);
           });
}

class MapSchedule {
public:
    MapSchedule(Body& body, const std::vector<Slot>& slots, const Target& target)
        : body_(body), target_(target), transposes_(!prepare_transpose(body).empty()),
          tracer_(body, slots, target, 1), builder_(tracer_.builder), passes_(find_passes(body)),
          extents_(tile_extents(body)) {
        if (has_short_rows_) {
            passes_[0].block = stack_short_rows(body);
            lanes_ = {static_cast<int>(extents_[0])};
            streams_ = can_stream_stack(tracer_, passes_[0].block);
            return;
        }
        if (!is_tiled(body) && !transposes_ && !shares_across_rows(body))
            interleave_ = find_interleave(body, body.domain[0]);
        for (Pass& pass : passes_) choose_block(pass);
        const int64_t width = passes_.back().block[0];
        // Several rows at once leave more lines half written than the processor can hold.
        const bool by_rows = passes_.back().block[1] == 1;
        streams_ = interleave_.count == 1 && (by_rows || transposes_) &&
                   can_stream(body, target, body.domain[0], width);
        is_exact_ = interleave_.count > 1 || (streams_ && by_rows && !is_tiled(body));
        // A block that steps back stays aligned only in rows of whole blocks.
        if (!is_exact_ &&
            (extents_[0] % width != 0 || !tracer_.rows_align(body.outputs[0], width) ||
             has_bounds(passes_.back())))
            streams_ = false;
    }

    Launch trace() {
        const int64_t alignment =
            interleave_.count > 1 ? interleave_.period() : passes_.back().block[0];
        Extents size = passes_.size() > 1 ? staged_size() : plain_size();
        const Arena arena = lay_out(size);
        // Tiles of equal size keep the last from being too thin for a block.
        for (int place = 0; place < tile_rank; ++place) {
            const int64_t even =
                divide_up(extents_[place], divide_up(extents_[place], size[place]));
            size[place] = round_up(even, place == 0 ? alignment : passes_.back().block[place]);
        }
        const Group group(tracer_, size, false, alignment);
        const std::map<int, Tile> tiles = arena.declare(tracer_, group.tile());
        for (size_t i = 0; i < passes_.size(); ++i) {
            if (is_exact_)
                sweep_exactly(group, lanes_[i]);
            else
                sweep(group, passes_[i], lanes_[i], tiles);
            for (int stage : passes_[i].stages) tracer_.read_from(stage, tiles.at(stage));
        }
        return tracer_.finish(passes_.size() > 1 ? "tile" : "map", group.count());
    }

private:
    bool has_bounds(const Pass& pass) const {
        return !body_.of_kind(pass.terms, Kind::Inside).empty() ||
               !body_.of_kind(pass.terms, Kind::Extend).empty();
    }

    void choose_block(Pass& pass) {
        const int64_t work = body_.work(pass.terms, set_of(body_.domain));
        int registers = work < 32 ? 4 : 2;
        int64_t rows = 1;
        if (pass.taps[1] > 1) {
            registers = 2;
            rows = 4;
        } else if (pass.taps[0] * pass.taps[2] > 1) {
            registers = 8;
        } else if (pass.reach[1] > 0) {
            registers = 2;
            rows = work < 32 ? 4 : 2;
        } else if (transposes_) {
            registers = 2;
            rows = 8;
        } else if (shares_across_rows(body_)) {
            registers = 2;
            rows = 4;
        } else if (gathers_alike_in_rows(body_, pass)) {
            registers = 1;
            rows = 4;
        }
        const Extents whole = short_axes_to_weave(body_, passes_);
        const bool weaves = whole != Extents{1, 1, 1} && interleave_.count == 1;
        if (interleave_.count > 1 || weaves) registers = 1;
        const int64_t room =
            std::min(extents_[0], std::max<int64_t>(pass.interior[0].width() + 1, 1));
        Vectors vectors = choose_vectors(body_, pass.terms, target_, registers, room);
        // One wide vector interleaves the long chains of maths functions, where several would not.
        if (work >= 32 && body_.folded.empty() && pass.taps == Extents{1, 1, 1})
            vectors = {static_cast<int>(vectors.width()), 1};
        pass.block = {vectors.width(), std::min(rows, extents_[1]), 1};
        for (int place = 1; place < tile_rank && weaves; ++place)
            if (whole[place] > 1) pass.block[place] = whole[place];
        lanes_.push_back(vectors.lanes);
    }

    Extents plain_size() const {
        const Extents& block = passes_.back().block;
        if (transposes_) return {block[0], 512, 1};
        const int64_t work = body_.work(body_.reachable(), set_of(body_.domain));
        int64_t points = std::clamp<int64_t>((1 << 17) / work, block[0] * block[1], 1 << 14);
        Extents size{std::min(extents_[0], points / block[1]), 1, 1};

        for (int place = 1; place < tile_rank; ++place) {
            points = divide_up(points, size[place - 1]);
            size[place] = std::min(extents_[place], points);
        }
        return size;
    }

    /// Sizes come from a few classes, because the scratch layout is compiled in.
    Extents staged_size() const {
        const Extents halo = widest_halo(passes_);
        int bytes = 1;
        for (const Pass& pass : passes_) {
            for (int stage : pass.stages) bytes = std::max(bytes, size_of(body_.terms[stage].type));
        }
        Extents size{2048 / bytes, 32, 1};
        if (halo[2] > 0)
            size = {512 / bytes, 16, 16};
        else if (halo[1] == 0)
            size = {8192 / bytes, 1, 1};
        else if (halo[1] > 8)
            size = {1024 / bytes, 64, 1};
        for (int place = 0; place < tile_rank; ++place) {
            const int64_t least = passes_.back().block[place];
            size[place] = round_up(size[place], least);
            while (size[place] >= 4 * std::max(extents_[place], least)) size[place] /= 4;
        }
        while (lay_out(size).bytes() > target_.scratch_bytes) {
            int largest = -1;
            for (int place = 0; place < tile_rank; ++place) {
                const int64_t blocks = size[place] / passes_.back().block[place];
                if (blocks % 2 == 0 &&
                    (largest < 0 || blocks > size[largest] / passes_.back().block[largest]))
                    largest = place;
            }
            if (largest < 0) break;
            size[largest] /= 2;
        }
        for (int place = 0; place < tile_rank; ++place)
            size[place] = round_up(size[place], passes_.back().block[place]);
        return size;
    }

    Arena lay_out(const Extents& size) const {
        std::vector<Pass> passes = passes_;
        for (Pass& pass : passes) {
            pass.block = {1, 1, 1};   // ours never overhang
            pass.halo[0].low &= -64;  // so that a column is aligned alike in every stage
        }
        // An odd number of cache lines spreads a column over the cache's sets.
        return {body_, passes, size, [](int64_t length, DType type) {
                    const int line = 64 / size_of(type);
                    return (divide_up(length, line) | 1) * line;
                }};
    }

    /// Visits blocks that cover `range`, which holds at least one.
    void cover(const Range& range, int64_t block, const std::function<void(Index)>& visit) {
        if (block == 1) return builder_.loop(range.begin, range.end, visit);
        builder_.loop(
            range.begin, range.end,
            [&](const Index& start) { visit(builder_.least(start, range.end - block)); }, block);
    }

    /// Writes each row once and in order: single points up to a cache line, blocks, and the rest.
    void sweep_exactly(const Group& group, int lanes) {
        const Box& tile = group.tile();
        const Output& output = body_.outputs[0];
        const int axis = body_.domain[0];
        const ir::Access access = streams_ ? ir::Access::Streaming : ir::Access::Plain;
        Vectors vectors{lanes, static_cast<int>(passes_[0].block[0] / lanes)};
        // In a short row, wider blocks would leave too much to the ends.
        if (extents_[0] < 2048 && vectors.count > 1 &&
            can_stream(body_, target_, axis, vectors.width() / 2))
            vectors.count /= 2;
        builder_.loop(tile[2].begin, tile[2].end, [&](const Index& z) {
            builder_.loop(tile[1].begin, tile[1].end, [&](const Index& y) {
                const Block row = group.block({tile[0].begin, y, z}, {1, 1, 1});
                auto store = [&](const std::vector<Index>& xs) {
                    tracer_.store_outputs(spread(row, axis, xs),
                                          xs[0].lanes() > 1 ? access : ir::Access::Plain);
                };
                Index begin = tile[0].begin;
                if (streams_ && !tracer_.rows_align(output, vectors.width())) {
                    const Value address =
                        tracer_.address(output.slot, output.position, row[0]).value(builder_);
                    begin = builder_.least(begin + Index(-address & (vectors.width() - 1)),
                                           tile[0].end);
                    builder_.loop(tile[0].begin, begin, [&](const Index& x) { store({x}); });
                }
                const Index done =
                    for_each_vectors(builder_, begin, tile[0].end, vectors, interleave_, store);
                builder_.loop(done, tile[0].end, [&](const Index& x) { store({x}); });
            });
        });
    }

    void sweep(const Group& group, const Pass& pass, int lanes, const std::map<int, Tile>& tiles) {
        const Box region = group.region(pass);
        Box fast = group.clip(region, pass.interior);
        Value has_blocks = builder_.truth(true);
        for (int place = 0; place < tile_rank; ++place)
            has_blocks = has_blocks &
                         builder_.at_most(fast[place].begin + pass.block[place], fast[place].end);

        auto row = [&](const Index& y, const Index& z) {
            // After its first block, a stage's row goes on from a whole vector of its tile.
            const bool aligns = !pass.stages.empty();
            const Index past((fast[0].begin - group.tile()[0].begin).value(builder_) &
                             (aligns ? lanes - 1 : 0));
            cover({fast[0].begin - past, fast[0].end}, pass.block[0], [&](const Index& x) {
                const Block block = group.block(
                    {aligns ? builder_.most(x, fast[0].begin) : x, y, z}, pass.block, lanes);
                run_pass(tracer_, pass, tiles, block,
                         streams_ ? ir::Access::Streaming : ir::Access::Plain);
                prefetch_next_tile(group, pass, block);
                if (has_short_rows_) prefetch_gathered_rows(tracer_, block, pass.block);
            });
        };
        builder_.when(has_blocks, [&] {
            cover(fast[2], pass.block[2], [&](const Index& z) {
                cover(fast[1], pass.block[1], [&](const Index& y) { row(y, z); });
            });
        });

        fast[0].end = builder_.choose(has_blocks, fast[0].end, fast[0].begin);
        sweep_rest(region, fast, [&](const Corner& corner) {
            run_pass(tracer_, pass, tiles, group.block(corner, {1, 1, 1}));
        });
    }

    /// Visits each point of `region` that is not in `done`.
    void sweep_rest(const Box& region, const Box& done,
                    const std::function<void(const Corner&)>& visit) {
        auto holds = [&](int place, const Index& position) {
            const Value after = builder_.at_most(done[place].begin, position);
            return after & builder_.less(position, done[place].end);
        };
        Value is_left = builder_.truth(false);
        for (int place = 0; place < tile_rank; ++place)
            is_left = is_left | builder_.less(done[place].end - done[place].begin,
                                              region[place].end - region[place].begin);

        tracer_.bounds = Bounds::Branch;
        builder_.when(is_left, [&] {
            builder_.loop(region[2].begin, region[2].end, [&](const Index& z) {
                builder_.loop(region[1].begin, region[1].end, [&](const Index& y) {
                    const Value in_plane = holds(2, z);
                    const Index gap =
                        builder_.choose(in_plane & holds(1, y), done[0].end - done[0].begin, 0);
                    builder_.loop(region[0].begin, region[0].end - gap, [&](const Index& x) {
                        visit({x + builder_.choose(builder_.less(x, done[0].begin), 0, gap), y, z});
                    });
                });
            });
        });
        tracer_.bounds = Bounds::Hold;
    }

    /// Filling a tile waits on memory, so the passes that compute take turns to fetch the next
    /// tile's inputs as they go.
    void prefetch_next_tile(const Group& group, const Pass& pass, const Block& block) {
        std::vector<const Pass*> computing;
        for (const Pass& item : passes_)
            if (!body_.of_kind(item.terms, Kind::Stage).empty()) computing.push_back(&item);
        std::ranges::stable_sort(computing, std::greater(), [&](const Pass* item) {
            return body_.work(item->terms, set_of(body_.domain));
        });
        const int axis = body_.domain[0];
        size_t turn = 0;
        for (int id : computing.empty() ? Axes() : body_.of_kind(body_.reachable(), Kind::Load)) {
            const Term& load = body_.terms[id];
            if (load.position.step(axis) != 1 || (load.depends & ~set_of(body_.domain)) != 0)
                continue;
            if (tracer_.is_shadow(load.slot) || computing[turn++ % computing.size()] != &pass)
                continue;
            for (const Point& point : block) {
                const int64_t along = point[axis].constant() - block[0][axis].constant();
                if (along * size_of(load.type) % 64 == 0)
                    tracer_.prefetch({id}, group.in_next_tile(point));
            }
        }
    }

    const Body& body_;
    const Target& target_;
    bool transposes_;
    Tracer tracer_;
    ir::Builder& builder_;
    std::vector<Pass> passes_;
    std::vector<int> lanes_;  // of each pass
    Extents extents_;
    Interleave interleave_;
    bool has_short_rows_ = has_short_rows(body_);
    bool streams_ = false;
    bool is_exact_ = false;  // no block steps back over another
};

}  // namespace

Launch map(Body body, const std::vector<Slot>& slots, const Target& target) {
    choose_lane_axis(body);
    return MapSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule::cpu
