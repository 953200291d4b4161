#include "ir/procedure.hpp"

#include "base/error.hpp"
#include "ir/builder.hpp"

namespace flashover::ir {
namespace {

DType type_holding(Scalar scalar) {
    using enum DType;
    ensure(scalar != Scalar::Bool, "a variable of an integer or a float");
    return std::array{B8, S8, U8, S16, U16, S32, U32, S64, U64, F32, F64}[static_cast<int>(scalar)];
}

}  // namespace

Variable::Variable(Builder& builder, DType type, int lanes) {
    parts_.type = type;
    parts_ = parts_.each([&](Value) { return builder.variable(working_scalar(type), lanes); });
}

Variable::Variable(const Element& first)
    : Variable(first.real.builder(), first.type, first.real.lanes()) {
    set(first);
}

Variable::Variable(Value first) : Variable(Element{type_holding(first.scalar()), first}) {}

Element Variable::get() const {
    return parts_.each([](Value part) { return part.builder().get(part); });
}

void Variable::set(const Element& value) const {
    for (int part = 0; part < part_count(parts_.type); ++part)
        parts_.real.builder().set(parts_.part(part), value.part(part));
}

Value Task::as_index(const Operand& number) const {
    const Scalar scalar = builder().index_scalar();
    return convert(number.in(builder(), scalar), scalar);
}

void Task::loop(const Operand& begin, const Operand& end,
                const std::function<void(Value)>& body) const {
    const Index first(as_index(begin));
    builder().loop(first, Index(as_index(end)),
                   [&](const Index& counter) { body(counter.value(builder())); });
}

void Task::loop_while(const std::function<Value()>& holds,
                      const std::function<void()>& body) const {
    builder().loop_while(holds, body);
}

void Task::when(Value condition, const std::function<void()>& then,
                const std::function<void()>& otherwise) const {
    builder().when(condition, then, otherwise);
}

}  // namespace flashover::ir
