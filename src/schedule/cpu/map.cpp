// Each pass covers its interior with blocks of vectors that test no bounds, and what is left one
// point at a time. The last block of a row steps back over the one before, so nothing is masked.
#include "schedule/cpu/schedules.hpp"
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

class MapSchedule {
public:
    MapSchedule(Body& body, const std::vector<Slot>& slots, const Target& target)
        : body_(body), target_(target), transposes_(!prepare_transpose(body).empty()),
          tracer_(body, slots, target, 1), builder_(tracer_.builder), passes_(find_passes(body)),
          extents_(tile_extents(body)) {
        if (!is_tiled(body)) interleave_ = find_interleave(body, body.domain[0]);
        for (Pass& pass : passes_) choose_block(pass);
        const int64_t width = passes_.back().block[0];
        streams_ = interleave_.count == 1 && can_stream(body, target, body.domain[0], width);
        for (int axis : std::span(body.domain.data(), body.domain.size()).subspan(1))
            rows_align_ = rows_align_ && body.outputs[0].position.step(axis) % width == 0;
        // Several rows at once leave more lines half written than the processor can hold.
        const bool has_rows = passes_.back().block[1] > 1 && !(transposes_ && rows_align_);
        if (has_rows || (!rows_align_ && passes_.size() > 1)) streams_ = false;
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
            sweep(group, passes_[i], lanes_[i], tiles);
            for (int stage : passes_[i].stages) tracer_.read_from(stage, tiles.at(stage));
        }
        return tracer_.finish(passes_.size() > 1 ? "tile" : "map", group.count());
    }

private:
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
        }
        if (interleave_.count > 1) registers = 1;
        const int64_t room =
            std::min(extents_[0], std::max<int64_t>(pass.interior[0].width() + 1, 1));
        Vectors vectors = choose_vectors(body_, pass.terms, target_, registers, room);
        // One wide vector interleaves the long chains of maths functions, where several would not.
        if (work >= 32 && body_.folded.empty() && pass.taps == Extents{1, 1, 1})
            vectors = {static_cast<int>(vectors.width()), 1};
        pass.block = {vectors.width(), std::min(rows, extents_[1]), 1};
        lanes_.push_back(vectors.lanes);
    }

    Extents plain_size() const {
        const Extents& block = passes_.back().block;
        if (transposes_) return {block[0], 512, 1};
        const int64_t work = body_.work(body_.reachable(), set_of(body_.domain));
        int64_t points = std::clamp<int64_t>((1 << 17) / work, block[0] * block[1], 1 << 14);
        Extents size{std::min(extents_[0], points / block[1]), 1, 1};
        if (streams_ && !rows_align_) return size;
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

    void sweep(const Group& group, const Pass& pass, int lanes, const std::map<int, Tile>& tiles) {
        const Box region = group.region(pass);
        Box fast = group.clip(region, pass.interior);
        const bool streams = streams_ && pass.stages.empty(),
                   is_exact = streams || interleave_.count > 1;
        const int64_t width = pass.block[0],
                      span = interleave_.count > 1 ? interleave_.period() : width;
        if (streams) {
            const Output& output = body_.outputs[0];
            const Point first =
                group.block({fast[0].begin, fast[1].begin, fast[2].begin}, {1, 1, 1})[0];
            const Value address =
                tracer_.address(output.slot, output.position, first).value(builder_);
            fast[0].begin += Index(-address & (width - 1));
        }
        Value has_blocks = builder_.at_most(fast[0].begin + span, fast[0].end);
        for (int place = 1; place < tile_rank; ++place)
            has_blocks = has_blocks &
                         builder_.at_most(fast[place].begin + pass.block[place], fast[place].end);

        auto row = [&](const Index& y, const Index& z) {
            auto run = [&](const Block& block) {
                run_pass(tracer_, pass, tiles, block,
                         streams ? ir::Access::Streaming : ir::Access::Plain);
                prefetch_next_tile(group, pass, block);
            };
            if (!is_exact) {
                // After its first block, a stage's row goes on from a whole vector of its tile.
                const Index past((fast[0].begin - group.tile()[0].begin).value(builder_) &
                                 (lanes - 1));
                const bool aligns = !pass.stages.empty();
                return cover(
                    {fast[0].begin - (aligns ? past : 0), fast[0].end}, width, [&](const Index& x) {
                        run(group.block({aligns ? builder_.most(x, fast[0].begin) : x, y, z},
                                        pass.block, lanes));
                    });
            }
            const Block rows = group.block({0, y, z}, {1, pass.block[1], 1});
            for_each_vectors(builder_, fast[0].begin, fast[0].end,
                             {lanes, static_cast<int>(width / lanes)}, interleave_,
                             [&](const std::vector<Index>& xs) {
                                 Block block;
                                 for (const Point& point : rows)
                                     for (Point& moved : spread({point}, body_.domain[0], xs))
                                         block.push_back(std::move(moved));
                                 run(block);
                             });
        };
        builder_.when(has_blocks, [&] {
            cover(fast[2], 1, [&](const Index& z) {
                cover(fast[1], pass.block[1], [&](const Index& y) { row(y, z); });
            });
        });

        Index done = fast[0].end - fast[0].begin;
        if (is_exact) done = done.divide(builder_, span).first * span;
        fast[0].end = fast[0].begin + builder_.choose(has_blocks, done, 0);
        sweep_rest(region, fast, [&](const Corner& corner) {
            run_pass(tracer_, pass, tiles, group.block(corner, {1, 1, 1}),
                     streams && !rows_align_ ? ir::Access::Streaming : ir::Access::Plain);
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
    bool streams_ = false;
    bool rows_align_ = true;
};

}  // namespace

Launch map(Body body, const std::vector<Slot>& slots, const Target& target) {
    choose_lane_axis(body);
    return MapSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule::cpu
