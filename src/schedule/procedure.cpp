// One lane of one thread runs each task. On a processor, neighbouring tasks share a vector if they
// take the same branches and touch neighbouring elements, as those that copy a column do.
#include "schedule/ports.hpp"
#include "schedule/routines.hpp"

#include <algorithm>
#include <deque>

namespace flashover::schedule {
namespace {

struct Progress {
    PortTracer tracer;
    bool is_serial;
    bool adds_floats = false;
    bool writes_apart = false;  // the lanes of some write are not neighbours
};

/// A signed integer as an index that shows how its lanes are spaced, where they are even.
Index spaced(Value value) {
    if (value.lanes() == 1) return Index(value);
    const ir::Instruction in = value.builder().instruction(value);
    auto operand = [&](int place) { return Value(&value.builder(), in.operands[place]); };
    switch (in.op) {
    case ir::Op::Ramp: return Index::lane_numbers(in.lanes);
    case ir::Op::Splat: return spaced(operand(0));
    case ir::Op::Add: return spaced(operand(0)) + spaced(operand(1));
    case ir::Op::Convert:
        if (is_signed(operand(0).scalar()) && size_of(operand(0).scalar()) >= 4)
            return spaced(operand(0));
        [[fallthrough]];
    default: return Index(value);
    }
}

class TracedPort final : public ir::Sink {
public:
    TracedPort(Progress& progress, int port, bool is_vector)
        : progress_(progress), tracer_(progress.tracer), port_(port), is_vector_(is_vector) {}

    DType type() const override { return tracer_.type(port_); }
    Value extent(int axis) const override {
        return tracer_.length(port_, axis).value(tracer_.builder);
    }
    ir::Element operator()(const ir::Indices& at) const override {
        return tracer_.read(port_, {position(at)})[0];
    }

    void set(const ir::Indices& at, const ir::Element& value) const override {
        const Position where = position(at);
        const Index address = tracer_.locate(port_, where).second;
        if (is_vector_ && address.lane_step(tracer_.builder) != ir::part_count(type()))
            progress_.writes_apart = true;
        else
            tracer_.write(port_, {where}, {value});
    }

    ir::Element update(const ir::Indices& at, ir::Update how,
                       const ir::Element& value) const override {
        progress_.adds_floats = progress_.adds_floats || is_floating(type());
        if (!progress_.is_serial || !is_floating(type()))
            return tracer_.update(port_, position(at), how, value);
        const ir::Element before = (*this)(at);
        int part = 0;
        set(at, before.each([&](Value item) { return item + value.part(part++); }));
        return before;
    }

private:
    Position position(const ir::Indices& at) const {
        const ir::Scalar scalar = tracer_.builder.index_scalar();
        Position position;
        for (const ir::Operand& index : at)
            position.push_back(spaced(convert(index.in(tracer_.builder, scalar), scalar)));
        return position;
    }

    Progress& progress_;
    PortTracer& tracer_;
    int port_;
    bool is_vector_;
};

class TracedTask final : public ir::Task {
public:
    TracedTask(Progress& progress, Position position)
        : tracer_(progress.tracer), position_(std::move(position)) {
        for (int port = 0; port < count_of(tracer_.body.ports); ++port)
            ports_.emplace_back(progress, port, lanes_of(position_, only(0)) > 1);
    }

    ir::Builder& builder() const override { return tracer_.builder; }
    const Target& target() const override { return builder().target(); }
    Value index(int axis) const override {
        return (axis < count_of(position_) ? position_[axis] : 0).value(builder());
    }
    const ir::Source& input(int number) const override { return ports_.at(number); }
    const ir::Sink& output(int number) const override { return ports_.at(tracer_.output(number)); }
    int64_t setting(int number) const override { return tracer_.body.routine.settings.at(number); }

private:
    PortTracer& tracer_;
    Position position_;
    std::deque<TracedPort> ports_;
};

/// Whether its tasks keep no state of their own, and update nothing in common.
bool is_stateless(const ir::Kernel& kernel) {
    return std::ranges::none_of(kernel.code, [](const ir::Instruction& in) {
        return in.op == ir::Op::Variable || in.op == ir::Op::Atomic || in.op == ir::Op::Break ||
               in.op == ir::Op::Vote;
    });
}

/// Whether all lanes take the same branches, and no access names each lane's place.
bool runs_in_step(const ir::Kernel& kernel) {
    auto is_vector = [&](int32_t id) { return kernel.code[id].lanes > 1; };
    return std::ranges::none_of(kernel.code, [&](const ir::Instruction& in) {
        if (in.op == ir::Op::Loop) return is_vector(in.operands[0]) || is_vector(in.operands[1]);
        return (in.op == ir::Op::If || in.op == ir::Op::Load) && is_vector(in.operands[0]);
    });
}

/// Runs the tasks that write one cache line together, if they can be.
std::optional<Launch> run_in_vectors(const Body& body, const std::vector<Slot>& slots,
                                     const Target& target, int64_t each, int64_t work) {
    const ir::Procedure& procedure = *body.routine.procedure;
    Shape blocks = body.routine.domain;
    const int64_t length = flashover::extent(blocks, 0);
    const int lanes = 64 / size_of(body.terms[body.ports.back().term].type);
    if (length < lanes) return std::nullopt;
    blocks[0] = divide_up(length, lanes);
    Progress progress{{body, slots, target, 1}, false};
    ir::Builder& builder = progress.tracer.builder;
    const Index end = progress.tracer.number(length);
    const int64_t groups =
        progress.tracer.for_each_point(blocks, divide_up(each, lanes), [&](Position position) {
            const Index first = position[0] * lanes;
            auto run = [&](const Index& x) {
                position[0] = x;
                procedure.run(TracedTask(progress, position));
            };
            builder.when(
                builder.at_most(first + lanes, end),
                [&] { run(first + Index::lane_numbers(lanes)); },
                [&] { builder.loop(first, end, run); });
        });
    Launch launch = progress.tracer.finish(procedure.name, groups, work);
    if (progress.writes_apart || !runs_in_step(launch.kernel)) return std::nullopt;
    return launch;
}

}  // namespace

Launch run_tasks(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    const ir::Procedure& procedure = *body.routine.procedure;
    const int64_t tasks = elements(body.routine.domain), cost = std::max(procedure.cost, 1);
    const int64_t each = divide_up(1 << 14, cost);
    for (bool is_serial = false;; is_serial = true) {
        Progress progress{{body, slots, target, std::min(target.group_threads, 128)}, is_serial};
        const int64_t groups = progress.tracer.for_each_point(
            body.routine.domain, is_serial ? tasks : each,
            [&](const Position& position) { procedure.run(TracedTask(progress, position)); });
        // Floats added in the order that threads arrive would round differently for each thread
        // count.
        if (!is_serial && progress.adds_floats && !target.has_thread_groups) continue;
        Launch launch = progress.tracer.finish(procedure.name, groups, tasks * cost);
        if (is_serial || target.has_thread_groups || !is_stateless(launch.kernel)) return launch;
        return run_in_vectors(body, slots, target, each, tasks * cost).value_or(std::move(launch));
    }
}

}  // namespace flashover::schedule
