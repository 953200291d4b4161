#include "schedule/unroll.hpp"

#include "schedule/tiling.hpp"

#include <numeric>
#include <utility>

namespace flashover::schedule {
namespace {

constexpr int64_t longest_axis = 4;

/// Below this much shared work, a kernel for each length of the axis costs more than it saves,
/// unless the arrays are so large that reading one again means a trip to memory.
constexpr int64_t least_shared_work = 4, many_points = 1 << 22;

bool shares_enough(const Body& body, const Axes& terms, int axis) {
    Axes shared;
    for (int id : terms) {
        const AxisSet depends = body.terms[id].depends;
        if ((depends & only(axis)) == 0 && (depends & only(body.domain[0])) != 0)
            shared.push_back(id);
    }
    return body.work(shared, set_of(body.domain)) >=
           (body.points(body.domain) < many_points ? least_shared_work : 1);
}

void unroll(Body& body, const Axes& terms, int axis) {
    const std::vector<Output> outputs = std::exchange(body.outputs, {});
    std::vector<int> copies(body.terms.size());
    std::iota(copies.begin(), copies.end(), 0);
    for (int64_t index = 0; index < body.extents[axis]; ++index) {
        auto pinned = [&](Affine position) {
            position.offset += position.step(axis) * index;
            position.add(Affine::along(axis), -position.step(axis));
            return position;
        };
        for (int id : terms) {
            if ((body.terms[id].depends & only(axis)) == 0) continue;
            Term term = body.terms[id];
            term.position = pinned(term.position);
            for (int& operand : term.operands) operand = copies[operand];
            copies[id] = body.add(term);
        }
        for (const Output& output : outputs)
            body.outputs.push_back({copies[output.term], output.slot, pinned(output.position)});
    }
    body.extents[axis] = 1;
    body.domain.erase(std::ranges::find(body.domain, axis));
    tidy(body);
}

}  // namespace

void unroll_short_axis(Body& body) {
    const Axes terms = body.reachable();
    if (is_tiled(body) || !body.of_kind(terms, Term::Kind::Fold).empty() ||
        !body.of_kind(terms, Term::Kind::Window).empty())
        return;
    for (int place = 1; place < count_of(body.domain); ++place) {
        const int axis = body.domain[place];
        if (body.extents[axis] <= longest_axis && shares_enough(body, terms, axis))
            return unroll(body, terms, axis);
    }
}

}  // namespace flashover::schedule
