// A gather by `i % period` fetches each lane alone. With i split into a phase and a count of
// periods, its source is read at the phase, which is affine.
#include "schedule/cpu/schedules.hpp"

#include <algorithm>

namespace flashover::schedule::cpu {
namespace {

using Kind = Term::Kind;

/// Makes every position that moves with `axis` move with `by` instead.
void substitute(Body& body, int axis, const Affine& by) {
    auto change = [&](Affine& position) {
        const int64_t step = position.step(axis);
        position.add(Affine::along(axis), -step);
        position.add(by, step);
    };
    for (Term& term : body.terms) change(term.position);
    for (Output& output : body.outputs) change(output.position);
}

/// The axis of the domain along which an index counts whole periods, or -1.
int periodic_axis(const Body& body, const Term& index) {
    if (index.kind != Kind::Coordinate || index.divisor != 1 || index.modulus == 0) return -1;
    Affine phase{index.position.offset % index.modulus, {}};
    for (int axis = 0; axis < count_of(index.position.steps); ++axis)
        phase.add(Affine::along(axis), index.position.step(axis) % index.modulus);
    for (int axis : body.domain) {
        if (phase == Affine::along(axis) && body.extents[axis] % index.modulus == 0 &&
            (set_of(body.folded) & only(axis)) == 0)
            return axis;
    }
    return -1;
}

}  // namespace

void split_periods(Body& body) {
    constexpr size_t most_axes = 32;
    const Axes terms = body.reachable();
    if (!body.ports.empty() || std::ranges::any_of(terms, [&](int id) {
            return !body.terms[id].bounds.empty() || body.terms[id].kind == Kind::Window;
        }))
        return;
    for (int id : body.of_kind(terms, Kind::Gather)) {
        const Term gather = body.terms[id], index = body.terms[gather.operands[1]];
        const int axis = periodic_axis(body, index);
        if (gather.axes.size() > 1 || axis < 0 || body.extents.size() >= most_axes) continue;
        if (body.extents[axis] > index.modulus) {
            // Every other operand would lose its vectors to rows this short.
            if (axis == body.domain[0] && index.modulus < 8) continue;
            const int periods = body.add_axis(body.extents[axis] / index.modulus);
            body.extents[axis] = index.modulus;
            body.domain.insert(std::ranges::find(body.domain, axis) + 1, periods);
            Affine whole = Affine::along(axis);
            whole.add(Affine::along(periods), index.modulus);
            substitute(body, axis, whole);
        }
        substitute(body, gather.axes[0], Affine::along(axis));
        for (Term& term : body.terms) std::ranges::replace(term.operands, id, gather.operands[0]);
        for (Output& output : body.outputs)
            if (output.term == id) output.term = gather.operands[0];
        // An index that nothing reads any more must not keep axes from merging.
        const Axes left = body.reachable();
        if (std::ranges::find(left, gather.operands[1]) == left.end())
            body.terms[gather.operands[1]].position = {};
    }
}

}  // namespace flashover::schedule::cpu
