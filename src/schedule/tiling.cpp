#include "schedule/tiling.hpp"

#include <algorithm>
#include <numeric>

namespace flashover::schedule {
namespace {

using Kind = Term::Kind;

constexpr Interval unbounded{-(int64_t{1} << 60), int64_t{1} << 60};
constexpr Region everywhere{unbounded, unbounded, unbounded};

int64_t divide_down(int64_t value, int64_t by) { return value / by - (value % by < 0 ? 1 : 0); }

/// Narrows `region` to the points where a bound holds.
void apply_bound(const Body& body, const Bound& bound, Region& region) {
    const Affine& position = bound.position;
    Interval allowed{-position.offset, bound.extent - 1 - position.offset};
    for (int place = 0; place < std::min(tile_rank, count_of(body.domain)); ++place) {
        int64_t step = position.step(body.domain[place]);
        if (step == 0) continue;
        if (step < 0) allowed = {-allowed.high, -allowed.low};
        step = std::abs(step);
        region[place] = intersection(
            region[place], {-divide_down(-allowed.low, step), divide_down(allowed.high, step)});
        return;
    }
    if (position.axes() == 0 && (allowed.low > 0 || allowed.high < 0)) region[0] = {0, -1};
}

Region shift_range(const Body& body, const Term& shift) {
    Region range{};
    for (size_t i = 0; i < shift.axes.size(); ++i)
        range.at(std::ranges::find(body.domain, shift.axes[i]) - body.domain.begin()) =
            shift.shifts[i].range(body.extents);
    return range;
}

void include(std::map<int, Region>& regions, int stage, const Region& more) {
    Region& region = regions.try_emplace(stage, more).first->second;
    for (int place = 0; place < tile_rank; ++place)
        region[place] = hull(region[place], more[place]);
}

/// Fills in what a pass reads, and widens the halos of those stages to suit.
void study(const Body& body, const Axes& roots, const Axes& stages, Pass& pass,
           std::map<int, Region>& halos) {
    pass.terms = body.reachable(roots, stages);
    pass.interior = everywhere;
    std::map<int, Region>& reads = pass.reads;
    for (int root : roots)
        if (body.terms[root].kind == Kind::Stage) include(reads, root, {});
    for (int id : pass.terms) {
        const Term& term = body.terms[id];
        if (term.kind == Kind::Stage) continue;
        for (const Bound& bound : term.bounds) apply_bound(body, bound, pass.interior);
        const Region range = term.kind == Kind::Shift ? shift_range(body, term) : Region{};
        for (int operand : term.operands)
            if (body.terms[operand].kind == Kind::Stage) include(reads, operand, range);
        if (term.kind != Kind::Window || body.terms[term.operands[0]].kind != Kind::Shift) continue;
        const Region window = shift_range(body, body.terms[term.operands[0]]);
        for (int place = 0; place < tile_rank; ++place)
            pass.taps[place] = std::max(pass.taps[place], window[place].width() + 1);
    }
    for (auto [stage, range] : reads) {
        for (int place = 0; place < tile_rank; ++place) {
            pass.reach[place] = std::max(pass.reach[place], range[place].width());
            range[place] = range[place] + pass.halo[place];
        }
        include(halos, stage, range);
    }
}

/// The number of the tile that this group takes, when the groups of each plane skip a hole. It
/// updates `count`, the number of groups.
Index tile_around(Tracer& tracer, const Shape& counts, const Extents& size, const Region& hole,
                  int64_t& count) {
    const int64_t width = (hole[0].width() + 1) / size[0], height = (hole[1].width() + 1) / size[1];
    const int64_t plane = counts[0] * counts[1], rim = plane - width * height;
    const int64_t first = hole[1].low / size[1] * counts[0] + hole[0].low / size[0];
    count = count / plane * rim;
    ir::Builder& builder = tracer.builder;
    const std::vector<Index> place = tracer.digits(builder.group(), {rim, count / rim});
    const Index beside = tracer.number(counts[0] - width);
    const Index past = builder.most(place[0] - tracer.number(first) + beside, 0);
    const Index gaps =
        builder.least(Index(past.value(builder) / beside.value(builder)), tracer.number(height));
    return place[0] + multiply(builder, gaps, tracer.number(width)) +
           multiply(builder, place[1], tracer.number(plane));
}

}  // namespace

std::vector<Pass> find_passes(const Body& body) {
    const Axes order = body.reachable(), stages = body.of_kind(order, Kind::Stage);
    std::vector<int> level(body.terms.size());  // the longest chain of stages that ends at a term
    int deepest = 0;
    for (int id : order) {
        for (int operand : body.terms[id].operands) level[id] = std::max(level[id], level[operand]);
        if (body.terms[id].kind == Kind::Stage) deepest = std::max(deepest, ++level[id]);
    }

    std::map<int, Region> halos;
    std::vector<Pass> passes(1);
    passes[0].bounds = everywhere;
    study(body, body.output_terms(), stages, passes[0], halos);
    for (int depth = deepest; depth > 0; --depth) {
        const auto first = std::ssize(passes);
        for (int stage : stages) {
            if (level[stage] != depth) continue;
            Pass own{.halo = halos.at(stage), .bounds = everywhere};
            for (const Bound& bound : body.terms[stage].bounds)
                apply_bound(body, bound, own.bounds);
            auto twin = std::find_if(passes.begin() + first, passes.end(), [&](const Pass& pass) {
                return pass.halo == own.halo && pass.bounds == own.bounds;
            });
            (twin == passes.end() ? passes.emplace_back(own) : *twin).stages.push_back(stage);
        }
        for (Pass& pass : std::span(passes).subspan(first)) {
            Axes roots;
            for (int stage : pass.stages) roots.push_back(body.terms[stage].operands[0]);
            study(body, roots, stages, pass, halos);
        }
    }
    std::ranges::reverse(passes);
    return passes;
}

Extents widest_halo(const std::vector<Pass>& passes) {
    Extents halo{};
    for (const Pass& pass : passes)
        for (int place = 0; place < tile_rank; ++place)
            halo[place] = std::max(halo[place], pass.halo[place].width());
    return halo;
}

Extents tile_extents(const Body& body) {
    Extents extents{1, 1, 1};
    for (int place = 0; place < std::min(tile_rank, count_of(body.domain)); ++place)
        extents[place] = body.extents[body.domain[place]];
    return extents;
}

bool is_tiled(const Body& body) {
    return std::ranges::any_of(body.reachable(),
                               [&](int id) { return !body.terms[id].bounds.empty(); });
}

void move_axis(Body& body, int axis, int place) {
    body.domain.erase(std::ranges::find(body.domain, axis));
    body.domain.insert(body.domain.begin() + place, axis);
}

Axes prepare_transpose(Body& body) {
    Axes loads;
    if (is_tiled(body) || !body.folded.empty()) return loads;
    for (int id : body.of_kind(body.reachable(), Kind::Load)) {
        const Affine& position = body.terms[id].position;
        if (std::abs(position.step(body.domain[0])) <= 4 ||
            (position.axes() & ~set_of(body.domain)) != 0)
            continue;
        for (int place = 1; place < (loads.empty() ? count_of(body.domain) : 2); ++place) {
            const int axis = body.domain[place];
            if (std::abs(position.step(axis)) != 1 || body.extents[axis] < 8) continue;
            move_axis(body, axis, 1);
            loads.push_back(id);
        }
    }
    return loads;
}

Arena::Arena(const Body& body, const std::vector<Pass>& passes, const Extents& size,
             const Pitch& pitch) {
    // Blocks that overhang a region read and write a little past it.
    Extents slack{};
    std::map<int, size_t> last_read;
    for (size_t i = 0; i < passes.size(); ++i) {
        for (int stage : body.of_kind(passes[i].terms, Kind::Stage)) last_read[stage] = i;
        for (int place = 0; place < tile_rank; ++place) {
            const int64_t length = size[place] + passes[i].halo[place].width();
            slack[place] =
                std::max(slack[place], round_up(length, passes[i].block[place]) - length);
        }
    }
    std::vector<size_t> busy_until;
    for (size_t i = 0; i < passes.size(); ++i) {
        for (int stage : passes[i].stages) {
            const DType type = body.terms[stage].type;
            Shape shape;
            for (int place = 0; place < tile_rank; ++place)
                shape.push_back(size[place] + passes[i].halo[place].width() + slack[place]);
            shape[0] = pitch(shape[0], type);
            size_t memory = 0;
            while (memory < memories_.size() &&
                   (busy_until[memory] >= i || memories_[memory].scalar != ir::stored_scalar(type)))
                ++memory;
            if (memory == memories_.size()) {
                memories_.push_back({ir::Memory::Kind::Scratch, ir::stored_scalar(type)});
                busy_until.emplace_back();
            }
            busy_until[memory] = last_read.at(stage);
            memories_[memory].length =
                std::max(memories_[memory].length, elements(shape) * ir::part_count(type));
            homes_[stage] = {memory, passes[i].halo, dense_strides(shape)};
        }
    }
}

int64_t Arena::bytes() const { return ir::Kernel{.memories = memories_}.scratch_bytes(); }

std::map<int, Tile> Arena::declare(Tracer& tracer, const Box& tile) const {
    std::vector<int> declared;
    for (const ir::Memory& memory : memories_) declared.push_back(tracer.builder.memory(memory));
    std::map<int, Tile> tiles;
    for (const auto& [stage, home] : homes_) {
        Tile& own = tiles[stage] = {.memory = declared[home.memory], .strides = home.strides};
        for (int place = 0; place < std::min(tile_rank, count_of(tracer.body.domain)); ++place) {
            own.axes.push_back(tracer.body.domain[place]);
            own.corner.push_back(tile[place].begin + home.halo[place].low);
        }
    }
    return tiles;
}

Group::Group(Tracer& tracer, const Extents& size, bool is_fixed, int64_t alignment,
             const std::optional<Region>& hole)
    : tracer_(tracer), origin_(tracer.origin()) {
    const Axes& domain = tracer.body.domain;
    Shape counts;
    for (int place = 0; place < count_of(domain); ++place)
        counts.push_back(
            divide_up(tracer.body.extents[domain[place]], place < tile_rank ? size[place] : 1));
    count_ = elements(counts);

    const Index number =
        hole ? tile_around(tracer, counts, size, *hole, count_) : tracer.builder.group();
    const std::vector<Index> digits = tracer.digits(number, counts);
    const std::vector<Index> next = tracer.digits(number + 1, counts);
    for (int place = 0; place < count_of(domain); ++place) {
        origin_[domain[place]] = digits[place];
        if (place >= tile_rank) continue;
        Index length = size[place];
        if (!is_fixed && size[place] > 1)
            length = tracer.multiple(size[place], place == 0 ? alignment : 1);
        Range& range = tile_[place];
        range.begin = multiply(tracer.builder, digits[place], length);
        range.end = range.begin + length;
        next_[place] = multiply(tracer.builder, next[place] - digits[place], length);
        if (size[place] > 1)
            range.end = tracer.builder.least(range.end, tracer.extent(domain[place]));
    }
}

Point Group::in_next_tile(Point point) const {
    const Axes& domain = tracer_.body.domain;
    for (int place = 0; place < std::min(tile_rank, count_of(domain)); ++place)
        point[domain[place]] += next_[place];
    return point;
}

Box Group::region(const Pass& pass) const {
    Box box = tile_;
    for (int place = 0; place < tile_rank; ++place) {
        box[place].begin += pass.halo[place].low;
        box[place].end += pass.halo[place].high;
    }
    return clip(box, pass.bounds);
}

Box Group::clip(Box box, const Region& to) const {
    for (int place = 0; place < tile_rank; ++place) {
        if (to[place] == unbounded) continue;
        Range& range = box[place];
        range.begin = tracer_.builder.most(range.begin, tracer_.at({to[place].low, {}}, origin_));
        range.end = tracer_.builder.least(range.end, tracer_.at({to[place].high + 1, {}}, origin_));
    }
    return box;
}

Block Group::block(const std::array<Index, tile_rank>& corner, const Extents& shape,
                   int lanes) const {
    const Axes& domain = tracer_.body.domain;
    Block block =
        spread({origin_}, domain[0],
               positions(corner[0] + Index::lane_numbers(lanes), shape[0] / lanes, lanes));
    for (int place = 1; place < std::min(tile_rank, count_of(domain)); ++place)
        block = spread(block, domain[place], positions(corner[place], shape[place]));
    return block;
}

void run_pass(Tracer& tracer, const Pass& pass, const std::map<int, Tile>& tiles,
              const Block& block, ir::Access access) {
    if (pass.stages.empty()) return tracer.store_outputs(block, access);
    // Siblings share loads only while no store comes between them.
    for (int stage : pass.stages) tracer.evaluate(stage, block);
    for (int stage : pass.stages)
        tracer.fill(stage, tiles.at(stage), block, tracer.evaluate(stage, block));
}

}  // namespace flashover::schedule
