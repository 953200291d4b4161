#include "ops/sort/words.hpp"

#include "base/sorting_network.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/keys.hpp"
#include "plan/collective.hpp"

#include <bit>

namespace flashover::ops {
namespace {

using ir::Task;
using ir::Value;
using ir::Variable;

constexpr int64_t longest_run = 32;  // that a task sorts in registers
constexpr int64_t merged_by_task = 16;

/// The word at `place` in the task's row, or from `end` on one that sorts last.
Value word_before(const Task& task, Value place, Value end) {
    const ir::Source& words = task.input(0);
    return select(place < end, words({minimum(place, words.extent(0) - 1), task.index(1)}).real,
                  -1);
}

/// Each task sorts one run, whose length is the setting.
void sort_run(const Task& task) {
    const int size = static_cast<int>(task.setting(0));
    const Value first = task.index(0) * size, end = task.input(0).extent(0);
    std::vector<Value> run;
    for (int place = 0; place < size; ++place) run.push_back(word_before(task, first + place, end));
    for (const auto& [low, high] : sorting_network(size))
        std::tie(run[low], run[high]) =
            std::pair{minimum(run[low], run[high]), maximum(run[low], run[high])};
    for (int place = 0; place < size; ++place)
        task.when(first + place < end, [&] {
            task.output(0).set({first + place, task.index(1)}, {task.output(0).type(), run[place]});
        });
}

/// Merges pairs of sorted runs, whose length is a power of two and the second input. Each task
/// finds by bisection how many words of either run come before its share of the result.
void merge_runs(const Task& task) {
    const ir::Source& words = task.input(0);
    const Value row = task.index(1), length = words.extent(0);
    const Value width = task.as_index(task.input(1)({}).real);
    const Value first = task.index(0) * merged_by_task;
    const Value before = first & (width - 1 + width), start = first - before;
    const Value middle = start + minimum(width, length - start);
    const Value end = middle + minimum(width, length - middle);

    const Variable left(maximum(start, first - (end - middle))), limit(minimum(first, middle));
    task.loop_while([&] { return left.value() < limit.value(); },
                    [&] {
                        const Value guess = left.value() + ((limit.value() - left.value()) >> 1);
                        const Value is_before = words({guess, row}).real <=
                                                words({middle - 1 + (first - guess), row}).real;
                        left.set(select(is_before, guess + 1, left.value()));
                        limit.set(select(is_before, limit.value(), guess));
                    });

    const Variable right(middle + (first - left.value()));
    const Variable left_word(word_before(task, left.value(), middle));
    const Variable right_word(word_before(task, right.value(), end));
    task.loop(first, first + minimum(length - first, merged_by_task), [&](Value place) {
        const Value a = left_word.value(), b = right_word.value(), takes_left = a <= b;
        task.output(0).set({place, row}, {words.type(), select(takes_left, a, b)});
        const Value next = select(takes_left, left.value(), right.value()) + 1;
        const Value word = word_before(task, next, select(takes_left, middle, end));
        left.set(select(takes_left, next, left.value()));
        right.set(select(takes_left, right.value(), next));
        left_word.set(select(takes_left, word, a));
        right_word.set(select(takes_left, b, word));
    });
}

/// Two kernels, however long the rows of the matrix are.
Array sort_by_merging(const Array& words) {
    static constexpr ir::Procedure sorting{"sort_runs", 400, sort_run},
        merging{"merge_runs", 300, merge_runs};
    runtime::Device& device = words.device();
    const int64_t length = words.extent(0), rows = words.extent(1);
    const int64_t run = length <= 8 ? 8 : length <= 16 ? 16 : longest_run;
    Array sorted = plan::allocate(device, words.type(), words.shape());
    plan::run(sorting, {divide_up(length, run), rows}, {words}, {sorted}, {run});
    for (int64_t width = run; width < length; width *= 2) {
        const Array size = plan::constant(device, Number::integer(DType::S64, width));
        Array merged = plan::allocate(device, words.type(), words.shape());
        plan::run(merging, {divide_up(length, merged_by_task), rows}, {sorted, size}, {merged});
        sorted = merged;
    }
    return sorted;
}

/// Sorts all the rows of a matrix as one, with each row's number above its words' bits.
Array sort_as_one_row(const Array& words, plan::Bits bits, int row_bits) {
    const DType type = word_type(bits.high + row_bits);
    const Array row = cast(index_along(words.device(), {1, words.extent(1)}, 1), type);
    const Array tag = shift_left(row, integer_like(row, bits.high));
    const Array tagged = reshape(bitwise_or(cast(words, type), tag), {words.elements()});
    const Array sorted = plan::sort_by_library(tagged, {bits.low, bits.high + row_bits});
    return cast(bitwise_xor(reshape(sorted, words.shape()), tag), words.type());
}

}  // namespace

Array sort_words(const Array& words, plan::Bits bits) {
    runtime::Device& device = words.device();
    const int64_t length = words.extent(0), rows = words.elements() / length;
    if (plan::suits_sort_library(device, words.type(), length, rows))
        return plan::sort_by_library(words, bits);

    const Array matrix = reshape(words, {length, rows});
    const int row_bits = std::bit_width(static_cast<uint64_t>(rows - 1));
    // A pass of merging costs about as much as a pass over eight bits.
    const int merges = std::bit_width(static_cast<uint64_t>((length - 1) / longest_run));
    const bool joins_rows = bits.high + row_bits <= 64 &&
                            8 * merges >= bits.high + row_bits - bits.low &&
                            plan::suits_sort_library(device, DType::U64, words.elements(), 1);
    return reshape(joins_rows ? sort_as_one_row(matrix, bits, row_bits) : sort_by_merging(matrix),
                   words.shape());
}

}  // namespace flashover::ops
