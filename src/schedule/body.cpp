#include "schedule/body.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace flashover::schedule {
namespace {

using Kind = Term::Kind;

template <typename Visit>
void for_each_position(Body& body, Visit visit) {
    for (Term& term : body.terms) {
        visit(term.position);
        for (Bound& bound : term.bounds) visit(bound.position);
    }
    for (Output& output : body.outputs) visit(output.position);
}

bool can_merge(Body& body, int inner, int outer) {
    auto separates = [&](const Axes& axes) {
        const AxisSet both = only(inner) | only(outer), held = set_of(axes) & both;
        return held != 0 && held != both;
    };
    // No position shows that the parts of a split fold differ.
    bool can = !separates(body.domain) && outer != body.segments.part_axis;
    for (const Term& term : body.terms) can = can && !separates(term.axes);
    for_each_position(body, [&](const Affine& position) {
        can = can && position.step(outer) == position.step(inner) * body.extents[inner];
    });
    return can;
}

void merge_axes(Body& body, const Axes& axes) {
    for (int inner = 0, outer = 1; outer < count_of(axes); ++outer) {
        if (!can_merge(body, axes[inner], axes[outer])) {
            inner = outer;
            continue;
        }
        const int gone = axes[outer];
        body.extents[axes[inner]] *= std::exchange(body.extents[gone], 1);
        for_each_position(body, [&](Affine& position) {
            position.add(Affine::along(gone), -position.step(gone));
        });
        auto drop = [&](Axes& list) {
            list.erase(std::remove(list.begin(), list.end(), gone), list.end());
        };
        drop(body.domain);
        drop(body.folded);
        for (Term& term : body.terms) drop(term.axes);
    }
}

void reorder_folded(Body& body, const Axes& order) {
    for (Term& term : body.terms)
        if (body.is_shared(term)) term.axes = order;
    body.folded = order;
}

/// Folds run through memory in the order that it is laid out, unless that makes the runs tiny.
void order_folded(Body& body) {
    Axes order = body.folded;
    for (int id : body.of_kind(body.reachable(), Kind::Load)) {
        const Affine& position = body.terms[id].position;
        if ((set_of(order) & ~position.axes()) != 0) continue;
        std::ranges::stable_sort(order, {},
                                 [&](int axis) { return std::abs(position.step(axis)); });
        break;
    }
    reorder_folded(body, order);
    merge_axes(body, order);
    order = body.folded;
    if (body.extents[order[0]] >= 8) return;
    std::swap(order[0],
              *std::ranges::max_element(order, {}, [&](int axis) { return body.extents[axis]; }));
    reorder_folded(body, order);
}

std::string to_string(const Affine& position) {
    std::string text = std::to_string(position.offset);
    for (int axis = 0; axis < count_of(position.steps); ++axis)
        if (position.step(axis) != 0) text += fmt::format("{:+}*i{}", position.step(axis), axis);
    return text;
}

}  // namespace

AxisSet set_of(const Axes& axes) {
    AxisSet set = 0;
    for (int axis : axes) set |= only(axis);
    return set;
}

Affine Affine::along(int axis) {
    Affine position{0, Shape(axis + 1)};
    position.steps[axis] = 1;
    return position;
}

AxisSet Affine::axes() const {
    AxisSet set = 0;
    for (int axis = 0; axis < count_of(steps); ++axis)
        if (steps[axis] != 0) set |= only(axis);
    return set;
}

void Affine::add(const Affine& other, int64_t factor) {
    offset += other.offset * factor;
    steps.resize(std::max(steps.size(), other.steps.size()));
    for (size_t axis = 0; axis < other.steps.size(); ++axis)
        steps[axis] += other.steps[axis] * factor;
    while (!steps.empty() && steps.back() == 0) steps.pop_back();
}

Interval Affine::range(const Shape& extents, AxisSet moving) const {
    Interval range{offset, offset};
    for (int axis = 0; axis < count_of(steps); ++axis)
        if ((moving & only(axis)) != 0) range = range + travel(steps[axis], extents[axis]);
    return range;
}

Slot Slot::temporary(DType type, int64_t length) {
    return {.type = type, .length = length, .is_wide = length * ir::part_count(type) >= 1 << 30};
}

int Body::add_axis(int64_t extent) {
    ensure(extents.size() < 8 * sizeof(AxisSet), "a body's axes to fit a set");
    extents.push_back(extent);
    return count_of(extents) - 1;
}

int Body::add(Term term) {
    terms.push_back(std::move(term));
    return count_of(terms) - 1;
}

int64_t Body::points(AxisSet axes) const {
    int64_t total = 1;
    for (int axis = 0; axis < count_of(extents); ++axis)
        if ((axes & only(axis)) != 0) total *= extents[axis];
    return total;
}

Axes Body::output_terms() const {
    Axes roots;
    for (const Output& output : outputs) roots.push_back(output.term);
    for (const Port& port : ports) roots.push_back(port.term);
    return roots;
}

bool Body::is_shared(const Term& term) const {
    return term.kind == Kind::Fold && !folded.empty() && term.axes == folded;
}

Axes Body::reachable(const Axes& roots, const Axes& stops) const {
    Axes order;
    std::vector<bool> seen(terms.size());
    auto visit = [&](auto& self, int id) -> void {
        if (seen[id]) return;
        seen[id] = true;
        if (std::ranges::find(stops, id) == stops.end())
            for (int operand : terms[id].operands) self(self, operand);
        order.push_back(id);
    };
    for (int root : roots) visit(visit, root);
    return order;
}

Axes Body::of_kind(const Axes& among, Term::Kind kind) const {
    Axes found;
    for (int id : among)
        if (terms[id].kind == kind) found.push_back(id);
    return found;
}

int64_t Body::work(const Axes& among, AxisSet given) const {
    for (const Term& term : terms)
        if (term.kind == Kind::Gather) given |= set_of(term.axes);
    int64_t total = 1;
    for (int id : among) {
        const Term& term = terms[id];
        AxisSet runs = term.depends;
        if (term.reducer != nullptr) runs |= set_of(term.axes);
        const int cost = term.function != nullptr ? term.function->cost : 1;
        if (term.kind != Kind::Constant) total += cost * points(runs & ~given);
    }
    return total;
}

void tidy(Body& body) {
    if (body.ports.empty()) merge_axes(body, Axes(body.domain));
    if (!body.folded.empty()) order_folded(body);
    for (int id : body.reachable()) {
        Term& term = body.terms[id];
        term.depends = term.position.axes();
        for (int operand : term.operands) term.depends |= body.terms[operand].depends;
        for (const Bound& bound : term.bounds) term.depends |= bound.position.axes();
        for (const Affine& shift : term.shifts) term.depends |= shift.axes();
        if (term.kind != Kind::Shift) term.depends &= ~set_of(term.axes);
        if (body.is_shared(term) && body.segments.part_axis >= 0)
            term.depends |= only(body.segments.part_axis);
    }
}

std::string to_string(const Body& body) {
    constexpr std::array kinds{"load",   "constant", "coordinate", "",      "fold ", "window ",
                               "gather", "inside",   "extend",     "shift", "stage"};
    std::string text = fmt::format("  extents {}, domain i{}\n", flashover::to_string(body.extents),
                                   fmt::join(body.domain, " i"));
    for (int id : body.reachable()) {
        const Term& term = body.terms[id];
        text +=
            fmt::format("  t{}: {} = {}", id, name(term.type), kinds[static_cast<int>(term.kind)]);
        if (term.function != nullptr) text += term.function->name;
        if (term.reducer != nullptr) text += term.reducer->name;
        for (int operand : term.operands) text += fmt::format(" t{}", operand);
        if (term.kind == Kind::Load) text += fmt::format(" b{}", term.slot);
        if (term.kind == Kind::Load || term.kind == Kind::Coordinate)
            text += fmt::format(" [{}]", to_string(term.position));
        if (!term.axes.empty()) text += fmt::format(" over i{}", fmt::join(term.axes, " i"));
        for (const Affine& shift : term.shifts) text += fmt::format(" by {}", to_string(shift));
        for (const Bound& bound : term.bounds)
            text += fmt::format(" ({} < {})", to_string(bound.position), bound.extent);
        text += '\n';
    }
    for (int port = 0; port < count_of(body.ports); ++port)
        text += fmt::format("  {} t{}\n", port < body.routine.inputs ? "reads" : "writes",
                            body.ports[port].term);
    for (const Output& output : body.outputs)
        text +=
            fmt::format("  b{} [{}] = t{}\n", output.slot, to_string(output.position), output.term);
    return text;
}

}  // namespace flashover::schedule
