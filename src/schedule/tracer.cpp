#include "schedule/tracer.hpp"

#include "schedule/folding.hpp"
#include "schedule/window.hpp"

#include <bit>

namespace flashover::schedule {

using ir::Element;
using Kind = Term::Kind;

namespace {

/// A small step forward stays apart from the rest, so that neighbouring gathers are seen to be so.
Index as_index(Value value) {
    ir::Builder& builder = value.builder();
    const ir::Instruction sum = builder.instruction(value);
    if (sum.op == ir::Op::Add && is_signed(sum.scalar)) {
        const ir::Instruction* step = &builder.instruction(sum.operands[1]);
        if (step->op == ir::Op::Splat) step = &builder.instruction(step->operands[0]);
        if (const int64_t by = step->immediate; step->op == ir::Op::Constant && by > 0 && by < 16)
            return as_index({&builder, sum.operands[0]}) + by;
    }
    return Index(convert(value, builder.index_scalar()));
}

}  // namespace

Block spread(const Block& block, int axis, const std::vector<Index>& positions) {
    Block all;
    for (const Index& position : positions) {
        for (const Point& point : block) all.emplace_back(point)[axis] = position;
    }
    return all;
}

std::vector<Index> positions(const Index& first, int64_t count, int64_t step) {
    std::vector<Index> all;
    for (int64_t i = 0; i < count; ++i) all.push_back(first + i * step);
    return all;
}

int lanes_of(const Point& point, AxisSet axes) {
    int lanes = 1;
    for (int axis = 0; axis < count_of(point); ++axis)
        if ((axes & only(axis)) != 0) lanes = std::max(lanes, point[axis].lanes());
    return lanes;
}

Tracer::Key Tracer::key(int term, const Point& point) const {
    Key key{term, static_cast<int>(bounds)};
    for (int axis = 0; axis < count_of(point); ++axis)
        if ((body.terms[term].depends & only(axis)) != 0) point[axis].describe(key);
    return key;
}

bool Tracer::is_known(const Key& key) const {
    const auto found = known_.find(key);
    return found != known_.end() && builder.is_open(found->second.block);
}

void Tracer::define(int term, const Point& point, const Element& value) {
    known_[key(term, point)] = {value, builder.current_block()};
}

Values Tracer::evaluate(int term, const Block& block) {
    std::vector<Key> keys, missing_keys;
    Block missing;
    for (const Point& point : block) {
        const Key& wanted = keys.emplace_back(key(term, point));
        if (is_known(wanted) || std::ranges::find(missing_keys, wanted) != missing_keys.end())
            continue;
        missing.push_back(point);
        missing_keys.push_back(wanted);
    }
    if (!missing.empty()) {
        const Values fresh = compute(term, missing);
        for (size_t i = 0; i < fresh.size(); ++i)
            known_[missing_keys[i]] = {fresh[i], builder.current_block()};
    }
    Values values;
    for (const Key& wanted : keys) values.push_back(known_.at(wanted).value);
    return values;
}

Values Tracer::compute(int id, const Block& block) {
    const Term& term = body.terms[id];
    if (const auto tile = tiles_.find(id); tile != tiles_.end())
        return load(builder, place_of(id, tile->second), addresses(tile->second, block));

    auto each = [&](auto change) {
        std::vector<decltype(change(block[0]))> all;
        for (const Point& point : block) all.push_back(change(point));
        return all;
    };
    switch (term.kind) {
    case Kind::Load:
        return load(
            builder, {memory(term.slot, ir::Memory::Kind::Input), term.type},
            each([&](const Point& point) { return address(term.slot, term.position, point); }));
    case Kind::Constant: return each([&](const Point&) { return constant(term.slot, term.type); });
    case Kind::Coordinate: return each([&](const Point& point) { return coordinate(term, point); });
    case Kind::Apply: return apply(term, block);
    case Kind::Fold: return fold_serially(*this, id, block);
    case Kind::Window: return slide_window(*this, id, block);
    case Kind::Gather: return gather(term, block);
    case Kind::Inside:
        if (bounds != Bounds::Hold)
            return each([&](const Point& point) { return inside(term, point); });
        break;
    case Kind::Extend:
        if (bounds == Bounds::Hold) break;
        return evaluate(term.operands[0],
                        each([&](const Point& point) { return extend(term, point); }));
    case Kind::Shift:
        return evaluate(term.operands[0], each([&](Point point) {
                            for (size_t i = 0; i < term.axes.size(); ++i) {
                                const Affine& shift = term.shifts[i];
                                point[term.axes[i]] += at({0, shift.steps}, point) + shift.offset;
                            }
                            return point;
                        }));
    case Kind::Stage: break;
    }
    return evaluate(term.operands[0], block);
}

Values Tracer::apply(const Term& term, const Block& block) {
    std::vector<Values> operands(block.size());
    for (int operand : term.operands) {
        const Values values = evaluate(operand, block);
        for (size_t i = 0; i < block.size(); ++i) operands[i].push_back(values[i]);
    }
    Values results;
    for (const Values& point : operands) results.push_back(term.function->apply(point, term.type));
    return results;
}

Values Tracer::gather(const Term& term, Block block) {
    for (size_t place = 0; place < term.axes.size(); ++place) {
        const Values indices = evaluate(term.operands[place + 1], block);
        for (size_t i = 0; i < block.size(); ++i)
            block[i][term.axes[place]] = as_index(indices[i].real);
    }
    return evaluate(term.operands[0], block);
}

Element Tracer::coordinate(const Term& term, const Point& point) {
    Index index = at(term.position, point);
    const bool is_small =
        std::max({term.position.range(body.extents).high, term.divisor, term.modulus}) < 1 << 30;
    if (term.divisor > 1) index = index.divide(builder, term.divisor, is_small).first;
    if (term.modulus > 0) index = index.divide(builder, term.modulus, is_small).second;
    return {term.type, index.value(builder, ir::working_scalar(term.type)), {}};
}

Element Tracer::inside(const Term& term, const Point& point) {
    Value holds = builder.truth(true);
    for (const Bound& bound : term.bounds) {
        const ir::Scalar bits = unsigned_of(builder.index_scalar());
        const Value position = at(bound.position, point).value(builder, bits);
        holds = holds & (position < at({bound.extent, {}}, point).value(builder, bits));
    }
    auto outside = [&] {
        return term.operands.size() > 1 ? evaluate(term.operands[1], {point})[0]
                                        : Element::constant(builder, term.type, 0);
    };
    if (bounds == Bounds::Clamp) {
        const Element within = evaluate(term.operands[0], {extend(term, point)})[0];
        return select(holds, within, outside());
    }
    const Variable result(builder, term.type, 1);
    builder.when(
        holds, [&] { result.set(evaluate(term.operands[0], {point})[0]); },
        [&] { result.set(outside()); });
    return result.get();
}

Point Tracer::extend(const Term& term, Point point) {
    for (const Bound& bound : term.bounds) {
        const Index position = at(bound.position, point), last = at({bound.extent - 1, {}}, point);
        Index moved = position;
        if (term.border == Border::Mirror) {
            moved = builder.most(moved, 0 - moved);
            moved = builder.least(moved, last * 2 - moved);
        }
        moved = builder.most(builder.least(moved, last), 0);
        const int axis = std::countr_zero(bound.position.axes());
        point[axis] += (moved - position) * bound.position.step(axis);
    }
    return point;
}

void Tracer::store_outputs(const Block& block, ir::Access access) {
    std::vector<Values> values;
    for (const Output& output : body.outputs) values.push_back(evaluate(output.term, block));
    for (size_t i = 0; i < values.size(); ++i) {
        const Output& output = body.outputs[i];
        std::vector<Index> where;
        for (const Point& point : block)
            where.push_back(address(output.slot, output.position, point));
        const Place place{memory(output.slot, ir::Memory::Kind::Output),
                          body.terms[output.term].type};
        store(builder, place, where, values[i], access);
    }
}

void Tracer::prefetch(const Axes& terms, const Point& point) {
    for (int id : terms) {
        const Term& term = body.terms[id];
        builder.prefetch(
            memory(term.slot, ir::Memory::Kind::Input),
            address(term.slot, term.position, point).lane(0) * ir::part_count(term.type));
    }
}

Place Tracer::place_of(int term, const Tile& tile) const {
    return {.memory = tile.memory, .type = body.terms[term].type, .is_padded = true};
}

std::vector<Index> Tracer::addresses(const Tile& tile, const Block& block) {
    std::vector<Index> all;
    for (const Point& point : block) {
        Index& address = all.emplace_back();
        for (size_t i = 0; i < tile.axes.size(); ++i)
            address += (point[tile.axes[i]] - tile.corner[i]) * tile.strides[i];
    }
    return all;
}

void Tracer::fill(int term, const Tile& tile, const Block& block, const Values& values) {
    store(builder, place_of(term, tile), addresses(tile, block), values, ir::Access::Plain);
}

}  // namespace flashover::schedule
