// Threads share out each pass's region in blocks. A block that lies in the interior tests no
// bounds; any other is computed one point at a time.
#include "schedule/gpu/schedules.hpp"

#include <algorithm>

namespace flashover::schedule::gpu {
namespace {

using Corner = std::array<Index, tile_rank>;

class TileSchedule {
public:
    TileSchedule(const Body& body, const Axes& turned, const std::vector<Slot>& slots,
                 const Target& target)
        : body_(body), turned_(turned), slots_(slots), target_(target), passes_(find_passes(body)),
          extents_(tile_extents(body)) {}

    Launch trace() {
        choose_size();
        const int64_t blocks = elements(block_counts(passes_.back()));
        threads_ = static_cast<int>(std::min<int64_t>(target_.group_threads, round_up(blocks, 32)));
        Tracer tracer(body_, slots_, target_, threads_);
        const Group group(tracer, size_, true);
        const std::map<int, Tile> tiles = lay_out().declare(tracer, group.tile());
        for (const Pass& pass : passes_) {
            sweep(tracer, group, pass, tiles);
            for (int stage : pass.stages) tracer.read_from(stage, tiles.at(stage));
            if (!pass.stages.empty()) tracer.builder.barrier();
        }
        return tracer.finish("tile", group.count());
    }

private:
    bool is_turned(const Pass& pass) const { return !turned_.empty() && !pass.stages.empty(); }

    Extents choose_block(const Pass& pass) const {
        Extents block{1, 8, 1};
        if (pass.taps[2] > 1) {
            block = {1, pass.taps[1] > 1 ? 8 : 1, 4};
        } else if (pass.taps[1] > 8) {
            block = {1, 16, 1};
        } else if (size_[1] == 1 || !turned_.empty() || (pass.taps[0] > 1 && pass.taps[1] == 1)) {
            block = {4, 1, 1};
        }
        for (int place = 0; place < tile_rank; ++place)
            block[place] = std::min(block[place], size_[place]);
        return block;
    }

    void choose_size() {
        Extents halo{};
        for (const Pass& pass : passes_)
            for (int place = 0; place < tile_rank; ++place)
                halo[place] = std::max(halo[place], pass.halo[place].width());
        size_ = {64, halo[1] > 6 || !turned_.empty() ? 64 : 32, 1};
        if (halo[2] > 0)
            size_ = {32, 16, 8};
        else if (halo[1] == 0 && turned_.empty() && extents_[0] >= 1024)
            size_ = {2048, 1, 1};
        for (int place = 0; place < tile_rank; ++place)
            while (size_[place] >= 2 * extents_[place] && size_[place] > 1) size_[place] /= 2;
        while (true) {
            for (Pass& pass : passes_) pass.block = choose_block(pass);
            // Rows are worth twice as much, because they coalesce.
            const int longest = size_[0] > 2 * std::max(size_[1], size_[2]) ? 0
                                : size_[1] >= size_[2]                      ? 1
                                                                            : 2;
            if (lay_out().bytes() <= target_.scratch_bytes || size_[longest] == 1) return;
            size_[longest] /= 2;
        }
    }

    Arena lay_out() const {
        // Threads that write down a column must land in different banks.
        return {body_, passes_, size_, [&](int64_t length, DType) {
                    return (divide_up(length, 4) | (turned_.empty() ? 0 : 1)) * 4;
                }};
    }

    Shape block_counts(const Pass& pass) const {
        Shape counts;
        for (int place = 0; place < tile_rank; ++place)
            counts.push_back(divide_up(size_[place] + pass.halo[place].width(), pass.block[place]));
        return counts;
    }

    static Corner digits(ir::Builder& builder, Index flat, const Shape& counts, bool is_turned) {
        Corner digits;
        for (int place : {is_turned ? 1 : 0, is_turned ? 0 : 1, 2}) {
            if (counts[place] > 1)
                std::tie(flat, digits[place]) = flat.divide(builder, counts[place]);
        }
        return digits;
    }

    static Value contains(ir::Builder& builder, const Box& box, const Corner& corner,
                          const Extents& shape) {
        Value holds = builder.truth(true);
        for (int place = 0; place < tile_rank; ++place) {
            holds = holds & builder.at_most(box[place].begin, corner[place]);
            holds = holds & builder.at_most(corner[place] + shape[place], box[place].end);
        }
        return holds;
    }

    void sweep(Tracer& tracer, const Group& group, const Pass& pass,
               const std::map<int, Tile>& tiles) const {
        ir::Builder& builder = tracer.builder;
        const Box region = group.region(pass);
        const Shape counts = block_counts(pass), shape(pass.block.begin(), pass.block.end());
        Box whole = group.tile();
        for (int place = 0; place < tile_rank && !pass.stages.empty(); ++place) {
            whole[place].begin += pass.halo[place].low;
            whole[place].end = whole[place].begin + counts[place] * shape[place];
        }
        const Box fast = group.clip(group.clip(whole, pass.bounds), pass.interior);

        auto one_by_one = [&](const Corner& corner) {
            tracer.tests_bounds = true;
            builder.loop(0, elements(shape), [&](const Index& which) {
                Corner point = digits(builder, which, shape, false);
                for (int place = 0; place < tile_rank; ++place) point[place] += corner[place];
                builder.when(contains(builder, region, point, {1, 1, 1}), [&] {
                    run_pass(tracer, pass, tiles, group.block(point, {1, 1, 1}));
                });
            });
            tracer.tests_bounds = false;
        };
        auto run_item = [&](const Index& item) {
            Corner corner = digits(builder, item, counts, is_turned(pass));
            for (int place = 0; place < tile_rank; ++place)
                corner[place] = whole[place].begin + corner[place] * shape[place];
            builder.when(
                contains(builder, fast, corner, pass.block),
                [&] { run_pass(tracer, pass, tiles, group.block(corner, pass.block)); },
                [&] { one_by_one(corner); });
        };
        if (elements(counts) == threads_) return run_item(builder.thread());
        builder.loop(builder.thread(), elements(counts), run_item, threads_);
    }

    const Body& body_;
    const Axes& turned_;
    const std::vector<Slot>& slots_;
    const Target& target_;
    std::vector<Pass> passes_;
    Extents extents_, size_{};
    int threads_ = 0;
};

}  // namespace

Launch tile(const Body& body, const Axes& turned, const std::vector<Slot>& slots,
            const Target& target) {
    return TileSchedule(body, turned, slots, target).trace();
}

}  // namespace flashover::schedule::gpu
