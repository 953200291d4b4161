#include "plan/reads.hpp"

#include <algorithm>
#include <set>

namespace flashover::plan {
namespace {

using schedule::only;
using schedule::set_of;

/// Reads further apart than this share too little to share a stage.
constexpr int64_t nearby = 32;

/// The map without its taps, if each axis either stands still or follows an axis of the domain.
Map stage_map(const Read& read, const Draft& kernel) {
    const Context& context = read.context;
    const AxisSet domain = set_of(kernel.body.domain);
    if (!context.can_tile || context.loops != (domain | context.taps)) return {};
    Map base;
    AxisSet used = 0;
    for (const Affine& position : read.map) {
        Affine& own = base.emplace_back(Affine{position.offset, {}});
        for (int axis : kernel.body.domain) {
            if (position.step(axis) == 0) continue;
            if (position.step(axis) != 1 || own.axes() != 0 || (used & only(axis)) != 0) return {};
            own.add(Affine::along(axis));
            used |= only(axis);
        }
        if (position.axes() != own.axes() && kernel.tile_place(position, context.taps) < 0)
            return {};
    }
    return used == domain ? base : Map();
}

bool are_near(const Map& a, const Map& b, const Draft& kernel) {
    return !a.empty() && std::ranges::equal(a, b, [&](const Affine& first, const Affine& second) {
        const int64_t allowed = kernel.tile_place(first) < 0 ? 0 : nearby;
        return first.steps == second.steps && std::abs(first.offset - second.offset) <= allowed;
    });
}

}  // namespace

AxisSet axes_of(const Map& map) {
    AxisSet axes = 0;
    for (const Affine& position : map) axes |= position.axes();
    return axes;
}

Map Draft::identity() const {
    Map map(shape.size());
    auto axis = body.domain.begin();
    for (size_t i = 0; i < shape.size(); ++i)
        if (shape[i] > 1) map[i] = Affine::along(*axis++);
    return map;
}

int Draft::tile_place(const Affine& position, AxisSet ignored) const {
    for (int place = 0; place < std::min(schedule::tile_rank, count_of(body.domain)); ++place)
        if ((position.axes() & ~ignored) == only(body.domain[place])) return place;
    return -1;
}

int Family::evaluations() const {
    std::set<std::pair<int, int>> distinct;
    for (const Read& read : reads) distinct.emplace(read.term, read.context.depth);
    return count_of(distinct);
}

bool Family::has_taps() const {
    return std::ranges::any_of(
        reads, [](const Read& read) { return (axes_of(read.map) & read.context.taps) != 0; });
}

std::array<Affine, schedule::tile_rank> Family::shifts(const Read& read, const Body& body) const {
    std::array<Affine, schedule::tile_rank> shifts;
    for (size_t axis = 0; axis < base.size(); ++axis) {
        for (int place = 0; place < std::min(schedule::tile_rank, count_of(body.domain)); ++place) {
            if (base[axis].step(body.domain[place]) == 0) continue;
            shifts[place] = read.map[axis];
            shifts[place].add(base[axis], -1);
        }
    }
    return shifts;
}

Reach Family::reach(const Body& body) const {
    Reach total;
    for (const Read& read : reads) {
        const auto moves = shifts(read, body);
        for (int place = 0; place < schedule::tile_rank; ++place) {
            const Interval own = read.context.reach[place] + moves[place].range(body.extents);
            total[place] = &read == reads.data() ? own : hull(total[place], own);
        }
    }
    return total;
}

std::vector<Family> find_families(const std::vector<Read>& reads,
                                  const std::vector<Draft>& kernels) {
    std::vector<Family> families;
    for (const Read& read : reads) {
        const Draft& kernel = kernels[read.kernel];
        // A term has one meaning, so one of its reads that cannot be staged settles it for all.
        Map base = stage_map(read, kernel);
        for (const Read& other : reads)
            if (other.kernel == read.kernel && other.term == read.term &&
                stage_map(other, kernel).empty())
                base.clear();
        const auto family = std::ranges::find_if(families, [&](const Family& known) {
            const Read& first = known.reads[0];
            return first.kernel == read.kernel &&
                   (first.term == read.term || are_near(known.base, base, kernel));
        });
        (family == families.end() ? families.emplace_back(Family{{}, base}) : *family)
            .reads.push_back(read);
    }
    return families;
}

}  // namespace flashover::plan
