// Each lane or thread runs down a row of its own. Rows lie far apart, so samples and results are
// turned a block at a time: in registers on one thread, and through a tile in a group.
#include "schedule/cpu/vectors.hpp"
#include "schedule/ports.hpp"
#include "schedule/routines.hpp"

namespace flashover::schedule {
namespace {

enum Input { Samples, Coefficients, Starts };

class RecurrenceSchedule {
public:
    RecurrenceSchedule(const Body& body, const std::vector<Slot>& slots, const Target& target)
        : threads_(std::min(target.group_threads, 128)), tracer_(body, slots, target, threads_),
          builder_(tracer_.builder), shape_(body.routine.domain),
          across_(shape_[1] >= shape_[2] ? 1 : 2), states_(body.routine.settings[0]),
          wants_results_(body.routine.settings[1] != 0) {}

    Launch trace() {
        const int64_t groups =
            builder_.target().has_thread_groups ? run_by_threads() : run_by_lanes();
        Launch launch = tracer_.finish(tracer_.body.routine.recurrence->name, groups,
                                       2 * states_ * elements(shape_));
        if (threads_ > 1 && states_ * size_of(tracer_.type(Samples)) <= 32)
            launch.kernel.resident_groups = 8;
        return launch;
    }

private:
    struct Row {
        Position position;
        Values coefficients;
        std::vector<Variable> state;

        Position at(const Index& first) const { return {first, position[1], position[2]}; }
        std::vector<Position> from(const Index& first, int64_t count) const {
            return spread({position}, 0, positions(first, count));
        }
    };

    Row open(const Position& position) {
        Row row{position};
        row.coefficients = tracer_.read(Coefficients, row.from(0, tracer_.shape(Coefficients)[0]));
        const DType type = tracer_.type(Samples);
        for (const ir::Element& start :
             tracer_.body.routine.inputs > Starts
                 ? tracer_.read(Starts, row.from(0, states_))
                 : Values(states_, ir::Element::constant(builder_, type, 0)))
            row.state.emplace_back(builder_, type, position[across_].lanes()).set(start);
        return row;
    }

    static Values state_of(const Row& row) {
        Values state;
        for (const Variable& part : row.state) state.push_back(part.get());
        return state;
    }

    ir::Element step(const Row& row, const ir::Element& sample) const {
        Values state = state_of(row);
        const ir::Element result =
            tracer_.body.routine.recurrence->step(state, sample, row.coefficients);
        for (size_t part = 0; part < state.size(); ++part) row.state[part].set(state[part]);
        return result;
    }

    void close(const Row& row) {
        if (!wants_results_) tracer_.write(tracer_.output(0), row.from(0, states_), state_of(row));
    }

    Shape blocks(int64_t rows) const {
        Shape counts{1, shape_[1], shape_[2]};
        counts[across_] = divide_up(counts[across_], rows);
        return counts;
    }

    int64_t run_by_lanes() {
        const cpu::Vectors vectors =
            cpu::choose_vectors(tracer_.body, {tracer_.body.ports[Samples].term}, builder_.target(),
                                states_ <= 4 ? 2 : 1, shape_[across_]);
        // Whole cache lines at a time, because the rows may all fall in one set.
        const int64_t steps =
            std::max(64 / size_of(tracer_.type(Samples)), 8) / (states_ <= 8 ? 1 : 2);
        return tracer_.for_each_point(
            blocks(vectors.width()), divide_up(1 << 13, vectors.width() * shape_[0]),
            [&](const Position& block) {
                // The last block steps back over the one before.
                const Index first =
                    builder_.least(block[across_] * vectors.width(),
                                   tracer_.number(shape_[across_] - vectors.width()));
                std::vector<Row> rows;
                for (const Position& position :
                     spread({block}, across_,
                            positions(first + Index::lane_numbers(vectors.lanes), vectors.count,
                                      vectors.lanes)))
                    rows.push_back(open(position));
                auto run = [&](const Index& time, int64_t count) {
                    std::vector<Values> values;
                    for (const Row& row : rows)
                        values.push_back(tracer_.read(Samples, row.from(time, count)));
                    for (int64_t i = 0; i < count; ++i)
                        for (size_t which = 0; which < rows.size(); ++which)
                            values[which][i] = step(rows[which], values[which][i]);
                    for (size_t which = 0; which < rows.size() && wants_results_; ++which)
                        tracer_.write(tracer_.output(0), rows[which].from(time, count),
                                      values[which]);
                };
                const Index length = tracer_.number(shape_[0]),
                            rounds = length.divide(builder_, steps).first;
                builder_.loop(0, rounds, [&](const Index& round) { run(round * steps, steps); });
                builder_.loop(rounds * steps, length, [&](const Index& time) { run(time, 1); });
                for (const Row& row : rows) close(row);
            });
    }

    int64_t run_by_threads() {
        const DType type = tracer_.type(Samples);
        const int width = std::min(128 / size_of(type), threads_), pitch = width + 1;
        const Place tile{builder_.memory({ir::Memory::Kind::Scratch, ir::stored_scalar(type),
                                          int64_t{threads_} * pitch * ir::part_count(type)}),
                         type};
        const Position block = tracer_.digits(builder_.group(), blocks(threads_));
        const Index thread = builder_.thread(), length = tracer_.number(shape_[0]),
                    last = tracer_.number(shape_[across_] - 1);
        // Spare threads repeat rows, because they too must reach the barriers.
        const bool steps_back = shape_[across_] >= threads_;
        const Index first =
            steps_back ? builder_.least(block[across_] * threads_, last - (threads_ - 1)) : 0;
        auto row_at = [&](const Index& number) {
            return spread({block}, across_,
                          {steps_back ? first + number : builder_.least(number, last)})[0];
        };
        const Row own = open(row_at(thread));
        const std::pair<Index, Index> cell = thread.divide(builder_, width);
        builder_.loop(
            0, length,
            [&](const Index& time) {
                std::vector<Position> places;
                std::vector<Index> cells;
                for (const Index& number : positions(cell.first, width, threads_ / width)) {
                    places.push_back(
                        Row{row_at(number)}.at(builder_.least(time + cell.second, length - 1)));
                    cells.push_back(number * pitch + cell.second);
                }
                store(builder_, tile, cells, tracer_.read(Samples, places), ir::Access::Plain);
                builder_.barrier();
                builder_.loop(0, builder_.least(width, length - time), [&](const Index& column) {
                    const std::vector<Index> at{thread * pitch + column};
                    const ir::Element result = step(own, load(builder_, tile, at)[0]);
                    if (wants_results_) store(builder_, tile, at, {result}, ir::Access::Plain);
                });
                builder_.barrier();
                if (wants_results_)
                    builder_.when(builder_.less(time + cell.second, length), [&] {
                        tracer_.write(tracer_.output(0), places, load(builder_, tile, cells));
                    });
            },
            width);
        close(own);
        return elements(blocks(threads_));
    }

    int threads_;
    PortTracer tracer_;
    ir::Builder& builder_;
    const Shape& shape_;
    int across_;
    int64_t states_;
    bool wants_results_;
};

}  // namespace

Launch run_recurrence(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    return RecurrenceSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule
