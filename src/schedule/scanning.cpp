#include "schedule/scanning.hpp"

#include <numeric>

namespace flashover::schedule {

Scan Scan::from(const Shape& settings) {
    auto small = [&](int place) { return static_cast<int>(settings[place]); };
    return {small(0), small(1),    static_cast<Yield>(settings[2]),
            small(3), settings[4], settings[5]};
}

StateVariable::StateVariable(const ir::State& first, int lanes) {
    for (const ir::Element& part : first)
        parts_.emplace_back(part.real.builder(), part.type, lanes);
    set(first);
}

ir::State StateVariable::get() const {
    ir::State state;
    for (const Variable& part : parts_) state.push_back(part.get());
    return state;
}

void StateVariable::set(const ir::State& state) const {
    for (size_t part = 0; part < parts_.size(); ++part) parts_[part].set(state[part]);
}

ir::State each_value(ir::State state, const std::function<Value(Value)>& change) {
    for (ir::Element& part : state) part = part.each(std::cref(change));
    return state;
}

ir::State select(Value condition, ir::State then, const ir::State& otherwise) {
    for (size_t part = 0; part < then.size(); ++part)
        then[part] = select(condition, then[part], otherwise[part]);
    return then;
}

ScanTracer::ScanTracer(const Body& of, const std::vector<Slot>& slots, const Target& target,
                       int threads)
    : PortTracer(of, slots, target, threads), scan(Scan::from(of.routine.settings)) {}

Shape ScanTracer::chunks() const {
    Shape counts = body.routine.domain;
    counts[scan.axis] = divide_up(counts[scan.axis], scan.chunk);
    return counts;
}

Range ScanTracer::chunk_range(const Index& chunk) {
    const Index length = number(body.routine.domain[scan.axis]);
    if (chunks()[scan.axis] == 1) return {0, length};
    const Index each = multiple(scan.chunk, std::gcd(scan.chunk, 4)),
                begin = multiply(builder, chunk, each);
    return {begin, builder.least(begin + each, length)};
}

ir::State ScanTracer::identity() {
    std::vector<DType> types;
    for (int port = 0; port < scan.operands; ++port) types.push_back(type(port));
    return body.routine.reducer->start(builder, types);
}

ir::State ScanTracer::merged(const ir::State& earlier, const ir::State& later) const {
    return body.routine.reducer->merger().step(earlier, {later.data(), later.size()});
}

std::vector<ir::State> ScanTracer::states_at(const std::vector<Position>& positions) {
    std::vector<Values> operands(positions.size());
    for (int port = 0; port < scan.operands; ++port) {
        const Values values = read(port, positions);
        for (size_t i = 0; i < values.size(); ++i) operands[i].push_back(values[i]);
    }
    std::vector<ir::State> states;
    for (const Values& point : operands)
        states.push_back(body.routine.reducer->step(identity(), point));
    return states;
}

ir::State ScanTracer::carry(const Position& chunk) {
    ir::State state = identity();
    for (int port = scan.operands; port < body.routine.inputs; ++port)
        state[port - scan.operands] = read(port, {chunk})[0];
    return state;
}

void ScanTracer::emit(const std::vector<Position>& positions, const std::vector<ir::State>& states,
                      ir::Access access) {
    for (int number = 0; output(number) < count_of(body.ports) - (scan.board > 0 ? 1 : 0);
         ++number) {
        Values values;
        for (const ir::State& state : states) values.push_back(state[scan.result + number]);
        write(output(number), positions, values, access);
    }
}

Launch ScanTracer::finish(int64_t groups) {
    return PortTracer::finish(scan.yield == Scan::Yield::Totals ? "totals" : "scan", groups,
                              4 * elements(body.routine.domain));
}

}  // namespace flashover::schedule
