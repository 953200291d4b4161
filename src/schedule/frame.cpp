#include "schedule/frame.hpp"

#include <bit>

namespace flashover::schedule {
namespace {

using ir::Scalar;
using Source = Binding::Source;

enum Role : int64_t { Extent, Stride, Start, Address, Count, Magic, Shift };

Scalar index_scalar(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    constexpr int64_t narrow = 1 << 30;  // leaves room for a group to overshoot
    auto is_large = [&](const Affine& position) {
        const Interval range = position.range(body.extents);
        return range.low <= -narrow || range.high >= narrow;
    };
    bool wide = !target.prefers_narrow_addresses || body.points(body.domain) >= narrow;
    for (const Port& port : body.ports) wide = wide || elements(port.shape) >= narrow;
    for (const Output& output : body.outputs) wide = wide || slots[output.slot].is_wide;
    for (int id : body.reachable()) {
        const Term& term = body.terms[id];
        wide = wide || is_large(term.position) || body.points(term.axes) >= narrow ||
               (term.kind == Term::Kind::Load && slots[term.slot].is_wide);
        for (const Bound& bound : term.bounds)
            wide = wide || is_large(bound.position) || bound.extent >= narrow;
    }
    return wide ? Scalar::S64 : Scalar::S32;
}

}  // namespace

Frame::Frame(const Body& of, const std::vector<Slot>& slots, const Target& target, int threads)
    : body(of), builder(target, index_scalar(of, slots, target), threads), slots_(slots) {
    for (const Term& term : body.terms) {
        if (term.kind == Term::Kind::Window || term.is_unrolled) fixed_ |= set_of(term.axes);
        if (term.kind == Term::Kind::Gather) gathered_ |= set_of(term.axes);
    }
}

Value Frame::argument(Scalar scalar, Binding binding) {
    arguments_.push_back(binding);
    return builder.argument(scalar);
}

Index Frame::number(int64_t value) {
    return Index(argument(builder.index_scalar(), {.number = value}));
}

Index Frame::shared(std::array<int64_t, 3> key, Binding binding) {
    const auto [place, is_new] = shared_.try_emplace(key);
    if (is_new) place->second = Index(argument(builder.index_scalar(), binding));
    return place->second;
}

Index Frame::extent(int axis) {
    const int64_t length = body.extents[axis];
    return length == 1 ? 1 : shared({Extent, axis, 0}, {.number = length});
}

Index Frame::stride(int axis, int64_t step) {
    if (std::abs(step) <= ((fixed_ & only(axis)) != 0 ? 128 : 4)) return step;
    const int64_t factor = builder.target().has_thread_groups && step % 4 == 0 ? 4 : 1;
    // Each gather has axes of its own, and those of one array must be seen to move alike.
    const int owner = (gathered_ & only(axis)) != 0 ? -1 : axis;
    return shared({Stride, owner, step}, {.number = step / factor}) * factor;
}

Index Frame::steps(const Affine& position, const Point& point) {
    Index sum;
    for (int axis = 0; axis < count_of(position.steps); ++axis) {
        if (const int64_t step = position.step(axis); step != 0)
            sum += multiply(builder, point[axis], stride(axis, step));
    }
    return sum;
}

// Vectors multiply 32 bits much faster than 64, so gathered axes are summed in that width.
Index Frame::narrow_steps(const Affine& position, const Point& point) {
    Point even = point;
    Value gathered = builder.integer(Scalar::S32, 0);
    bool multiplies = false;
    for (int axis = 0; axis < count_of(position.steps); ++axis) {
        if (position.step(axis) == 0 || point[axis].is_even(builder)) continue;
        const Index step = stride(axis, position.step(axis));
        multiplies = multiplies || !step.is_constant();
        even[axis] = point[axis].constant();
        gathered = gathered + (point[axis] - even[axis]).value(builder, Scalar::S32) *
                                  step.value(builder, Scalar::S32);
    }
    if (!multiplies) return steps(position, point);
    return steps(position, even) + Index(convert(gathered, builder.index_scalar()));
}

Index Frame::at(const Affine& position, const Point& point) {
    const Index moving = steps(position, point);
    if (std::abs(position.offset) <= 1) return moving + position.offset;
    return moving + shared({Start, 0, position.offset}, {.number = position.offset});
}

Index Frame::address(int slot, const Affine& position, const Point& point) {
    Index moving = slots_[slot].is_wide ? steps(position, point) : narrow_steps(position, point);
    if (position.offset == 0 && !slots_[slot].is_offset) return moving;
    const bool in_quads = builder.target().has_thread_groups && position.offset % 4 == 0;
    const Binding binding{in_quads ? Source::Quads : Source::Offset, slot, position.offset};
    return moving + shared({Address, slot, position.offset}, binding) * (in_quads ? 4 : 1);
}

bool Frame::rows_align(const Output& output, int64_t width) const {
    bool aligned = !slots_[output.slot].is_offset && output.position.offset % width == 0;
    for (size_t place = 1; place < body.domain.size(); ++place)
        aligned = aligned && output.position.step(body.domain[place]) % width == 0;
    return aligned;
}

int Frame::memory(int slot, ir::Memory::Kind kind) {
    const auto [place, is_new] = memories_.try_emplace(slot);
    if (is_new) {
        place->second = builder.memory({kind, ir::stored_scalar(slots_[slot].type)});
        buffers_.push_back({Source::Buffer, slot});
    }
    return place->second;
}

ir::Element Frame::constant(int slot, DType type) {
    const auto [place, is_new] = constants_.try_emplace(slot);
    ir::Element& bits = place->second;
    if (is_new) {
        bits.real = argument(ir::stored_scalar(type), {Source::Constant, slot, 0});
        if (is_complex(type))
            bits.imaginary = argument(bits.real.scalar(), {Source::Constant, slot, 1});
    }
    return ir::Element::from_stored(type, bits.real, bits.imaginary);
}

std::vector<Index> Frame::digits(Index flat, const Shape& counts) {
    std::vector<Index> digits(counts.size());
    int last = count_of(counts) - 1;
    while (last > 0 && counts[last] == 1) --last;
    for (int place = 0; place < last; ++place) {
        const int64_t count = counts[place];
        if (count == 1) continue;
        const Index divisor = shared({Count, place, count}, {.number = count});
        const Scalar scalar = builder.index_scalar(), bits = unsigned_of(scalar);
        const Value dividend = flat.value(builder, bits);
        Value quotient;
        if (scalar == Scalar::S64) {
            quotient = dividend / divisor.value(builder, bits);
        } else {
            // Multiply and shift, which is exact below 2^31.
            const int shift = std::bit_width(static_cast<uint64_t>(count - 1));
            const int64_t magic = (((int64_t{1} << shift) - count) << 32) / count + 1;
            const Value factor =
                shared({Magic, place, count}, {.number = magic}).value(builder, bits);
            const Value by = shared({Shift, place, count}, {.number = shift}).value(builder, bits);
            quotient = (binary(ir::Op::MultiplyHigh, dividend, factor) + dividend) >> by;
        }
        const Index rest(bitcast(quotient, scalar));
        digits[place] = Index((flat - multiply(builder, rest, divisor)).value(builder));
        flat = rest;
    }
    if (last >= 0) digits[last] = flat;
    return digits;
}

Launch Frame::finish(const char* pattern, int64_t groups) {
    Launch launch{pattern, builder.finish(), std::move(buffers_), groups};
    launch.words.insert(launch.words.end(), arguments_.begin(), arguments_.end());
    const int part_axis = body.segments.part_axis;
    const AxisSet once = set_of(body.domain) & ~(part_axis < 0 ? 0 : only(part_axis));
    launch.work = body.points(once) * body.work(body.reachable(), set_of(body.domain));
    return launch;
}

}  // namespace flashover::schedule
