#include "plan/rules.hpp"

#include <algorithm>
#include <numeric>

namespace flashover::plan {
namespace {

using Kind = graph::Operation::Kind;
using schedule::only;
using schedule::set_of;

// Costs, in additions.
constexpr int64_t load_cost = 1;
constexpr int64_t trivial_cost = 4;
constexpr int64_t most_cost = 1 << 20;  // where estimates stop counting
constexpr int64_t round_trip_cost = 8;  // of storing an element and loading it again

// Past these, a chain of stages recomputes more of its halo than a trip through memory costs.
constexpr int most_depth = 4;
constexpr int64_t widest_halo = 16, widest_line_halo = 256;

// A set of axes is one word, and a schedule needs a few places in it too.
constexpr int most_axes = 60;

// Code that costs more than this is slow to compile.
constexpr int64_t most_unrolled_cost = 800;

bool is_stencil(Kind kind) {
    return kind == Kind::Pad || kind == Kind::Overlay || kind == Kind::Window;
}

}  // namespace

Shape folded_extents(const graph::Operation& fold) {
    Shape extents;
    std::ranges::copy_if(fold.steps, std::back_inserter(extents),
                         [](int64_t length) { return length > 1; });
    return extents;
}

const Entry& placed_operand(const Program& program, const Entry& entry) {
    return program.entries[entry.operands.back()];
}

Rules::Rules(const Program& program, const Limits& limits, const std::vector<Draft>& kernels)
    : program_(program), limits_(limits), kernels_(kernels) {
    for (const Entry& entry : program.entries) {
        const Kind kind = entry.operation.kind;
        const int64_t size = elements(entry.shape);
        Facts own{.has_stencil = is_stencil(kind),
                  .is_flat = kind == Kind::Apply || kind == Kind::Constant};
        if (kind == Kind::Stored || kind == Kind::Coordinate)
            own.is_flat = is_dense(entry.shape, entry.operation.steps);
        if (kind == Kind::Apply) own.cost = entry.operation.function->cost;
        if (kind == Kind::Gather) own.cost = trivial_cost;
        if (kind == Kind::Fold) own.fold = count_of(facts_);
        own.total_cost = own.cost;
        for (int operand : entry.operands) {
            const Facts& below = facts_[operand];
            const int64_t operand_size = elements(program.entries[operand].shape);
            if (operand_size > 1) own.cost = std::min(own.cost + below.cost, most_cost);
            if (kind == Kind::Apply && operand_size == size)
                own.fold = std::max(own.fold, below.fold);
            const int64_t steps = entry.operation.reducer != nullptr
                                      ? std::min(elements(entry.operation.steps), most_cost)
                                      : 1;
            own.total_cost = std::min(
                own.total_cost + steps * (below.total_cost + (steps > 1 ? 1 : 0)), most_cost);
            own.footprint = std::max(own.footprint, below.footprint);
            own.has_stencil = own.has_stencil || below.has_stencil;
            own.is_flat =
                own.is_flat && (operand_size == 1 || (operand_size == size && below.is_flat));
        }
        if (kind == Kind::Stored) {
            for (int axis = 0; axis < count_of(entry.shape); ++axis)
                own.footprint *= entry.operation.steps[axis] == 0 ? 1 : entry.shape[axis];
        }
        if (kind == Kind::Coordinate || kind == Kind::Gather) own.footprint = size;
        if (kind == Kind::Fold || kind == Kind::Window) own.cost = 0;
        if (kind == Kind::Fold) own.has_stencil = false;
        own.footprint = std::min(own.footprint, size);
        facts_.push_back(own);
    }
}

bool Rules::is_large_broadcast(int entry) const {
    const int64_t size = elements(program_.entries[entry].shape);
    return size >= 1 << 16 && size > facts_[entry].footprint;
}

bool Rules::has_room(const Draft& kernel) const {
    return count_of(kernel.body.terms) < limits_.terms;
}

bool Rules::is_worth_keeping(int id) const {
    const Entry& entry = program_.entries[id];
    const bool is_huge = elements(entry.shape) * size_of(entry.type) > int64_t{256} << 20;
    return entry.is_repeated &&
           !(is_large_broadcast(id) && (is_huge || facts_[id].total_cost <= 4 * round_trip_cost));
}

bool Rules::can_unroll(const Entry& fold, int copies) const {
    const int64_t length = elements(fold.operation.steps);
    int64_t cost = 1;
    for (int operand : fold.operands) cost += facts_[operand].cost;
    return length == 1 ||
           (length <= schedule::unrolled_fold && copies * length * cost <= most_unrolled_cost);
}

const char* Rules::needs_memory(int id, const std::vector<Family>& families) const {
    const Entry& entry = program_.entries[id];
    const Facts& facts = facts_[id];
    const Kind kind = entry.operation.kind;
    const int64_t size = elements(entry.shape);

    int64_t computed = 0;
    bool is_weight = false;
    for (const Family& family : families) {
        const Draft& kernel = kernels_[family.reads[0].kernel];
        const auto reads = std::accumulate(
            families.begin(), families.end(), size_t{0}, [&](size_t sum, const Family& other) {
                return sum +
                       (other.reads[0].kernel == family.reads[0].kernel ? other.reads.size() : 0);
            });
        if (!has_room(kernel) ||
            kernel.body.extents.size() +
                    (kind == Kind::View ? 0 : reads * entry.operation.axes.size()) >
                most_axes)
            return "its reader is large enough";
        int64_t points = 0;
        for (const Read& read : family.reads) {
            const Context& context = read.context;
            const AxisSet loops = context.loops & ~context.taps;
            // With no broadcast, points beyond the entry's own lie outside a bound and are skipped.
            const int64_t most = (loops & ~axes_of(read.map)) == 0 ? size : INT64_MAX;
            points = std::max(points, std::min(kernel.body.points(loops), most));
            is_weight = is_weight || (context.taps != 0 && family.base.empty());
            const int64_t widest = kernel.body.domain.size() == 1 ? widest_line_halo : widest_halo;
            const bool is_far = std::ranges::any_of(
                context.reach, [&](Interval halo) { return halo.width() > widest; });
            // The cut falls where the next stage would begin, so that each step stays whole.
            const bool begins_stage =
                context.is_padded || (kind != Kind::Pad && family.evaluations() > 1);
            if (facts.has_stencil && begins_stage && (is_far || context.depth >= most_depth))
                return "the chain of stages is long enough";
        }
        computed += points;
    }
    if (is_weight) return "a window reads it at every point";

    // A pad costs nothing itself. A row's fold, and what follows from it, is computed once a row.
    if (computed <= size || kind == Kind::Pad) return nullptr;
    if (facts.fold >= 0 && families.size() == 1 &&
        is_row_fold(program_.entries[facts.fold], families[0]))
        return nullptr;
    if (kind != Kind::Apply && kind != Kind::Gather) return "it is read more than once";
    if (size == 1 || facts.cost <= trivial_cost) return nullptr;
    const int64_t repeats = divide_up(computed, size) - 1;
    if (repeats <= round_trip_cost / facts.cost ||
        (is_large_broadcast(id) && repeats < count_of(families)))
        return nullptr;
    return "computing it again would cost more than storing it";
}

bool Rules::can_bound(const Entry& entry, const Read& read) const {
    const Draft& kernel = kernels_[read.kernel];
    if (!read.context.can_tile || read.context.loops != set_of(kernel.body.domain)) return false;
    if (entry.operation.kind == Kind::Window) {
        // Otherwise its samples could not be staged.
        for (int axis = 0; axis < count_of(entry.operation.steps); ++axis) {
            if (entry.operation.steps[axis] == 1 || extent(entry.shape, axis) == 1) continue;
            const int place = kernel.tile_place(read.map[axis]);
            if (place < 0 || read.map[axis].step(kernel.body.domain[place]) != 1) return false;
        }
        return true;
    }
    for (int axis = 0; axis < count_of(entry.shape); ++axis) {
        if (extent(placed_operand(program_, entry).shape, axis) == entry.shape[axis]) continue;
        const int place = kernel.tile_place(read.map[axis]);
        if (place < 0 || std::abs(read.map[axis].step(kernel.body.domain[place])) != 1)
            return false;
    }
    return true;
}

Choice Rules::choose(int id, const Family& family) const {
    const Entry& entry = program_.entries[id];
    const Kind kind = entry.operation.kind;
    const Draft& kernel = kernels_[family.reads[0].kernel];
    const bool can_tile = kernel.body.folded.empty();
    const bool is_looped = kind == Kind::Fold && !can_unroll(entry, 1);

    if (family.evaluations() > 1 || family.has_taps()) {
        const Facts& facts = facts_[id];
        const bool is_simple = kind == Kind::Apply && !facts.has_stencil;
        if (is_simple && facts.cost <= load_cost && !family.has_taps()) return {};
        const Read base{family.reads[0].kernel, 0, family.base, kernel.top()};
        if (can_tile && !is_looped && !family.base.empty() && kernel.stages < limits_.stages &&
            (!is_stencil(kind) || can_bound(entry, base)))
            return {Home::Stage, "it is read at several offsets"};
        if (is_simple && facts.cost <= trivial_cost && !family.has_taps()) return {};
        return {Home::Memory, "it is read at several offsets, and no stage can hold it"};
    }
    if (kind == Kind::Fold) return choose_fold(id, family);
    const bool fits = can_tile && std::ranges::all_of(family.reads, [&](const Read& read) {
                          return !is_stencil(kind) || can_bound(entry, read);
                      });
    return fits || !is_stencil(kind) ? Choice{}
                                     : Choice{Home::Memory, "its reader cannot work in tiles"};
}

bool Rules::is_row_fold(const Entry& fold, const Family& family) const {
    const Draft& kernel = kernels_[family.reads[0].kernel];
    const Body& body = kernel.body;
    const int axis = body.folded.empty() ? body.domain[0] : body.folded[0];
    const int64_t length = body.extents[axis];
    if (kernel.is_tiled || body.folded.size() > 1 ||
        folded_extents(fold.operation) != Shape{length})
        return false;
    // A row stays with one thread or team, and must be contiguous to stay in its cache.
    const auto folded =
        std::ranges::find(fold.operation.steps, length) - fold.operation.steps.begin();
    for (int before = 0; before < fold.operation.axes[folded]; ++before)
        if (extent(fold.shape, before) > 1) return false;
    if (length < schedule::unrolled_fold || (length > 1 << 14 && elements(fold.shape) < 256))
        return false;

    const AxisSet rows = set_of(body.domain) & ~only(axis);
    return std::ranges::any_of(
               family.reads,
               [&](const Read& read) { return (read.context.loops & only(axis)) != 0; }) &&
           std::ranges::all_of(family.reads, [&](const Read& read) {
               return read.context.can_loop && body.points(axes_of(read.map) ^ rows) == 1 &&
                      (axes_of(read.map) & ~rows) == 0;
           });
}

Choice Rules::choose_fold(int id, const Family& family) const {
    const Entry& entry = program_.entries[id];
    if (is_row_fold(entry, family))
        return {Home::RowFold, "it is broadcast back along its own axis"};

    const Read& read = family.reads[0];
    const Draft& kernel = kernels_[read.kernel];
    const Body& body = kernel.body;
    const Shape extents = folded_extents(entry.operation);

    if (family.reads.size() > 1 || body.points(read.context.loops) > elements(entry.shape) ||
        body.points(read.context.loops & ~axes_of(read.map)) > 1)
        return {Home::Memory, "it is read more than once"};
    if (can_unroll(entry, read.context.copies)) return {Home::Unrolled};
    if (!read.context.can_loop) return {Home::Memory, "its reader cannot loop"};

    if (read.context.loops == set_of(body.domain) && !kernel.is_tiled) {
        Shape shared;
        for (int axis : body.folded) shared.push_back(body.extents[axis]);
        if (shared.empty() || (shared == extents && body.folded[0] != body.domain[0]))
            return {Home::SharedFold, "its readers become its epilogue"};
    }
    if (is_large_broadcast(id) && read.context.copies == 1) return {};
    return {Home::Memory, "its reader has a loop of its own"};
}

}  // namespace flashover::plan
