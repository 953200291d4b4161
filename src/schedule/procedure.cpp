// One lane of one thread runs each task.
#include "schedule/ports.hpp"
#include "schedule/routines.hpp"

#include <deque>

namespace flashover::schedule {
namespace {

struct Progress {
    PortTracer tracer;
    bool is_serial;
    bool adds_floats = false;
};

class TracedPort final : public ir::Sink {
public:
    TracedPort(Progress& progress, int port)
        : progress_(progress), tracer_(progress.tracer), port_(port) {}

    DType type() const override { return tracer_.type(port_); }
    Value extent(int axis) const override {
        return tracer_.length(port_, axis).value(tracer_.builder);
    }
    ir::Element operator()(const ir::Indices& at) const override {
        return tracer_.read(port_, {position(at)})[0];
    }

    void set(const ir::Indices& at, const ir::Element& value) const override {
        tracer_.write(port_, {position(at)}, {value});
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
            position.emplace_back(convert(index.in(tracer_.builder, scalar), scalar));
        return position;
    }

    Progress& progress_;
    PortTracer& tracer_;
    int port_;
};

class TracedTask final : public ir::Task {
public:
    TracedTask(Progress& progress, Position position)
        : tracer_(progress.tracer), position_(std::move(position)) {
        for (int port = 0; port < count_of(tracer_.body.ports); ++port)
            ports_.emplace_back(progress, port);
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

}  // namespace

Launch run_tasks(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    const ir::Procedure& procedure = *body.routine.procedure;
    const int64_t tasks = elements(body.routine.domain), cost = std::max(procedure.cost, 1);
    for (bool is_serial = false;; is_serial = true) {
        Progress progress{{body, slots, target, std::min(target.group_threads, 128)}, is_serial};
        const int64_t groups = progress.tracer.for_each_point(
            body.routine.domain, is_serial ? tasks : divide_up(1 << 14, cost),
            [&](const Position& position) { procedure.run(TracedTask(progress, position)); });
        // Floats added in the order that threads arrive would round differently for each thread
        // count.
        if (is_serial || !progress.adds_floats || target.has_thread_groups)
            return progress.tracer.finish(procedure.name, groups, tasks * cost);
    }
}

}  // namespace flashover::schedule
