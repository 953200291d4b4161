#include "plan/recurrence.hpp"

#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

namespace flashover::plan {
namespace {

/// `count` rows of `length` from the time `first` of each line.
Array rows_of(const Array& lines, int64_t first, int64_t length, int64_t count) {
    return view(lines, {{length, count, lines.extent(1)}, {0, 0, 1}, {1, length, 1}, {first, 0}});
}

void launch(const Filter& filter, const Array& rows, const std::optional<Array>& starts,
            const Array& output, bool wants_results) {
    std::vector<RoutinePort> inputs{{rows}, {filter.coefficients, true}};
    if (starts) inputs.push_back({*starts});
    evaluate_routine({.kind = schedule::Routine::Kind::Recurrence,
                      .domain = rows.shape(),
                      .settings = {filter.states, wants_results ? 1 : 0},
                      .recurrence = &filter.recurrence},
                     inputs, {output}, !wants_results);
}

}  // namespace

Array final_states(const Filter& filter, const Array& samples, int64_t length) {
    const int64_t whole = samples.extent(0) / length;
    Array states =
        allocate(samples.device(), samples.type(), {filter.states, whole, samples.extent(1)});
    launch(filter, rows_of(samples, 0, length, whole), {}, states, false);
    return states;
}

Array recur(const Filter& filter, const Array& samples, int64_t length,
            const std::optional<Array>& starts) {
    Array results = allocate(samples.device(), samples.type(), samples.shape());
    auto run_rows = [&](int64_t first, int64_t count, int64_t each) {
        std::optional<Array> own = starts;
        if (own)
            own = view(
                *own,
                {{filter.states, count, samples.extent(1)}, {0, 1, 2}, {1, 1, 1}, {0, first, 0}});
        launch(filter, rows_of(samples, first * length, each, count), own,
               rows_of(results, first * length, each, count), true);
    };
    const int64_t whole = samples.extent(0) / length;
    run_rows(0, whole, length);
    run_rows(whole, 1, samples.extent(0) % length);
    return results;
}

}  // namespace flashover::plan
