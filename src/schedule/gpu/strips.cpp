// A chain of stages over a large image, without scratch memory or barriers. A subgroup walks down a
// strip, with four columns for each thread. The last few rows of every stage stay in registers, and
// the columns beside a thread's own come from its neighbours. No bound is tested, so tiles take the
// image's rim.
#include "ir/packing.hpp"
#include "schedule/gpu/schedules.hpp"

#include <algorithm>

namespace flashover::schedule::gpu {
namespace {

using Kind = Term::Kind;

constexpr int threads = 128, subgroup = 32, quad = 4, resident_groups = 4;

/// With fewer, tiles already keep up with memory.
constexpr int fewest_stages = 4;

bool has_aligned_rows(const Body& body, const Affine& position) {
    bool is_aligned = position.step(body.domain[0]) == 1;
    for (int axis = 0; axis < count_of(position.steps); ++axis)
        is_aligned = is_aligned && (axis == body.domain[0] || position.step(axis) % quad == 0);
    return is_aligned;
}

bool walks_across(const Body& body, const Term& term) {
    return term.kind == Kind::Load && term.position.step(body.domain[0]) != 0;
}

bool suits_strips(const Body& body, const Target& target) {
    if (target.subgroup_threads != subgroup || body.domain.size() < 2 ||
        body.points(body.domain) < 24 * target.busy_threads)
        return false;
    const Axes terms = body.reachable();
    auto is_suitable = [&](int id) {
        const Term& term = body.terms[id];
        // Rows before a strip's first hold rubbish, which must not become an address.
        if (term.kind == Kind::Gather || (term.kind == Kind::Fold && !term.is_unrolled))
            return false;
        if (term.kind == Kind::Window) return body.points(term.axes) <= unrolled_fold;
        return !walks_across(body, term) || has_aligned_rows(body, term.position);
    };
    return count_of(body.of_kind(terms, Kind::Stage)) >= fewest_stages &&
           std::ranges::all_of(terms, is_suitable) &&
           std::ranges::all_of(body.outputs, [&](const Output& output) {
               return has_aligned_rows(body, output.position) && output.position.offset % quad == 0;
           });
}

/// Makes each load start on a quad, and moves what is left over into a shift.
Body with_aligned_loads(Body body) {
    for (int id : body.reachable()) {
        Term load = body.terms[id];
        const int64_t rest = load.position.offset & (quad - 1);
        if (!walks_across(body, load) || rest == 0) continue;
        load.position.offset -= rest;
        const Term shift{.kind = Kind::Shift,
                         .type = load.type,
                         .operands = {body.add(load)},
                         .axes = {body.domain[0]},
                         .shifts = {{rest, {}}},
                         .depends = load.depends};
        body.terms[id] = shift;
    }
    return body;
}

/// What later passes need of a stage, as offsets from the output being made.
struct Need {
    Interval columns;  // from each of a thread's own
    int64_t oldest_row = INT64_MAX;
};

struct Strips {
    std::vector<Pass> passes;
    std::map<int, Need> needs;
    int64_t left = 0, right = 0;  // threads at each side whose results are not kept
    int64_t step, lead = 0;       // rows in one turn of the loop, and before the first result
    int64_t height;
    Region hole;  // whole tiles

    Strips(const Body& body, int lanes, const Target& target)
        : passes(find_passes(body)), step(lanes > 1 ? 8 : 4) {
        for (const Pass& pass : passes) {
            left = std::max(left, divide_up(-pass.halo[0].low, quad));
            right = std::max(right, divide_up(pass.halo[0].high, quad));
            lead = std::max(lead, round_up(pass.halo[1].width(), step));
            for (const auto& [stage, range] : pass.reads) {
                Need& need = needs[stage];
                need.columns = hull(need.columns, range[0]);
                need.oldest_row = std::min(need.oldest_row, pass.halo[1].high + range[1].low);
            }
        }

        const Extents extents = tile_extents(body);
        for (int place = 0; place < tile_rank; ++place) hole[place] = {0, extents[place] - 1};
        for (const Pass& pass : passes) {
            // The points that it is computed at, beyond those of the outputs.
            const Region beyond{Interval{-quad * (left + 1), quad * (right + 1)},
                                {pass.halo[1].high - lead, pass.halo[1].high},
                                {}};
            for (int place = 0; place < tile_rank; ++place) {
                Interval valid = intersection(pass.interior[place], pass.bounds[place]);
                valid = intersection(valid, Interval{0, extents[place] - 1} + pass.halo[place]);
                hole[place] = intersection(
                    hole[place], {valid.low - beyond[place].low, valid.high - beyond[place].high});
            }
        }
        for (Interval& side : std::span(hole).first(2))
            side = {round_up(side.low, rim_tile), (side.high + 1) / rim_tile * rim_tile - 1};

        // Whole waves of strips, each about 100 rows high.
        constexpr int64_t threads_per_unit = 2048;
        const int64_t wave =
            target.busy_threads * resident_groups * threads / threads_per_unit / subgroup;
        const int64_t rows = std::max<int64_t>(hole[1].width() + 1, 1);
        const int64_t beside = divide_up(extents[0], std::max<int64_t>(width(), 1)) *
                               body.points(body.domain) / (extents[0] * extents[1]);
        const int64_t waves = divide_up(beside * rows, 112 * wave);
        height = round_up(divide_up(rows, std::max<int64_t>(waves * wave / beside, 1)), step);
        height = std::max(height, 4 * lead);
    }

    int64_t width() const { return quad * (subgroup - left - right); }

    bool are_worthwhile(const Body& body) const {
        return widest_halo(passes)[2] == 0 && hole[2].width() + 1 == tile_extents(body)[2] &&
               left + right <= subgroup / 4 && hole[0].width() >= width() &&
               hole[1].width() + 1 >= height;
    }
};

class Walk {
public:
    Walk(const Body& body, const Strips& strips, int lanes, const std::vector<Slot>& slots,
         const Target& target)
        : tracer_(body, slots, target, threads), builder_(tracer_.builder), body_(body),
          strips_(strips), lanes_(lanes), origin_(tracer_.origin()) {}

    Launch trace() {
        const Extents size{strips_.width(), strips_.height};
        Shape counts;
        for (int axis : body_.domain) counts.push_back(body_.extents[axis]);
        for (int place : {0, 1})
            counts[place] = divide_up(strips_.hole[place].width() + 1, size[place]);

        // The last strips step back over those before, and spare subgroups repeat the very last.
        const auto [own, lane] = builder_.thread().divide(builder_, subgroup);
        const std::vector<Index> digits =
            tracer_.digits(builder_.least(builder_.group() * (threads / subgroup) + own,
                                          tracer_.number(elements(counts) - 1)),
                           counts);
        const Index height = tracer_.multiple(strips_.height, quad);
        for (size_t place = 0; place < counts.size(); ++place) {
            Index& start = origin_[body_.domain[place]] = digits[place];
            if (place >= 2) continue;
            const Interval side = strips_.hole[place];
            const Index first = multiply(builder_, start, tracer_.number(size[place] / quad)) +
                                tracer_.number(side.low / quad);
            start =
                builder_.least(first, tracer_.number((side.high + 1 - size[place]) / quad)) * quad;
        }
        origin_[body_.domain[0]] += (lane - strips_.left) * quad + Index::lane_numbers(lanes_);
        const Value is_kept =
            builder_.at_most(strips_.left, lane) & builder_.less(lane, subgroup - strips_.right);

        visit_older_rows(0, [&](int stage, const Point&) {
            const DType type = body_.terms[stage].type;
            kept_.emplace_back(builder_, type, lanes_)
                .set(ir::Element::constant(builder_, type, 0));
        });
        builder_.loop(
            -strips_.lead, height,
            [&](const Index& row) { take_rows(row, is_kept & builder_.at_most(0, row)); },
            strips_.step);
        return tracer_.finish("strips", divide_up(elements(counts), threads / subgroup));
    }

private:
    Point at(int64_t column, const Index& row) const {
        Point point = origin_;
        point[body_.domain[0]] += column;
        point[body_.domain[1]] += row;
        return point;
    }

    Block across(Interval columns, const Index& row) const {
        Block block;
        for (int64_t column = columns.low; column <= columns.high + quad - lanes_; ++column)
            block.push_back(at(column, row));
        return block;
    }

    /// The values that pass from one turn to the next. Those that nothing reads cost nothing.
    void visit_older_rows(const Index& row, const std::function<void(int, const Point&)>& visit) {
        for (const Pass& pass : strips_.passes) {
            for (int stage : pass.stages) {
                const Need& need = strips_.needs.at(stage);
                for (int64_t older = need.oldest_row; older < pass.halo[1].high; ++older)
                    for (const Point& point : across(need.columns, row + older))
                        visit(stage, point);
            }
        }
    }

    /// Asks for whole quads, all before any is used.
    void fetch(const Pass& pass, const Index& row) {
        for (int id : pass.terms) {
            const Term& term = body_.terms[id];
            const bool is_moved =
                term.kind == Kind::Shift && walks_across(body_, body_.terms[term.operands[0]]);
            const int load = is_moved ? term.operands[0] : id;
            if (!walks_across(body_, body_.terms[load]) ||
                (term.depends & ~set_of(body_.domain)) != 0)
                continue;
            for (const Index& own : positions(row + pass.halo[1].high, strips_.step)) {
                tracer_.evaluate(load, across({0, is_moved ? quad : 0}, own));
            }
        }
    }

    void share(int stage, const Index& row) {
        const Values own = tracer_.evaluate(stage, across({}, row));
        auto from = [&](int64_t thread, int64_t place, int part) {
            const Value value = splat(own[place].part(part), lanes_);
            return thread == 0 ? value : slide(value, static_cast<int>(thread));
        };
        const Interval columns = strips_.needs.at(stage).columns;
        for (int64_t column = columns.low; column <= columns.high + quad - lanes_; ++column) {
            const int64_t thread = column >> 2;
            const auto first = static_cast<int>(column & 3);
            int part = -1;
            tracer_.define(stage, at(column, row), own[0].each([&](Value) {
                const Value value = from(thread, first / lanes_, ++part);
                if (first % lanes_ == 0) return value;
                return shuffle(value, from(thread + 1, 0, part),
                               {first, first + 1, first + 2, first + 3});
            }));
        }
    }

    void take_rows(const Index& first, Value stores) {
        auto kept = kept_.begin();
        visit_older_rows(first, [&](int stage, const Point& point) {
            tracer_.define(stage, point, (kept++)->get());
        });
        if (lanes_ == 1)
            for (const Pass& pass : strips_.passes) fetch(pass, first);
        Block results;
        for (const Index& row : positions(first, strips_.step)) {
            for (const Pass& pass : strips_.passes)
                for (int stage : pass.stages) share(stage, row + pass.halo[1].high);
            for (const Point& point : across({}, row)) results.push_back(point);
        }
        builder_.when(stores, [&] { tracer_.store_outputs(results); });
        kept = kept_.begin();
        visit_older_rows(first + strips_.step, [&](int stage, const Point& point) {
            (kept++)->set(tracer_.evaluate(stage, {point})[0]);
        });
    }

    Tracer tracer_;
    ir::Builder& builder_;
    const Body& body_;
    const Strips& strips_;
    int lanes_;
    Point origin_;
    std::vector<Variable> kept_;
};

int64_t registers_kept(const ir::Kernel& kernel) {
    int64_t count = 0;
    for (auto in = kernel.code.begin(); in->op != ir::Op::Loop; ++in)
        if (in->op == ir::Op::Variable) count += divide_up(size_of(in->scalar), 4);
    return count;
}

}  // namespace

std::vector<Launch> strips(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    if (!suits_strips(body, target)) return {};
    const bool is_bytes = std::ranges::all_of(
        body.reachable(), [&](int id) { return size_of(body.terms[id].type) == 1; });

    for (int lanes = is_bytes ? quad : 1; lanes > 0; lanes /= quad) {
        const Strips plan(body, lanes, target);
        if (!plan.are_worthwhile(body)) break;
        const Body aligned = with_aligned_loads(body);

        Launch inner = Walk(aligned, plan, lanes, slots, target).trace();
        const std::optional<ir::Kernel> kernel =
            lanes > 1 ? ir::pack_bytes(inner.kernel) : inner.kernel;
        if (!kernel || registers_kept(*kernel) > 96) continue;
        inner.kernel = *kernel;
        inner.kernel.resident_groups = resident_groups;
        return {tile_rim(body, plan.hole, slots, target), inner};
    }
    return {};
}

}  // namespace flashover::schedule::gpu
