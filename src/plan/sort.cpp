#include "plan/sort.hpp"

#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"
#include "runtime/sorter.hpp"
#include "schedule/sorting.hpp"

namespace flashover::plan {
namespace {

using ir::Value;

runtime::Sorting sorting_of(const Array& words, Bits bits) {
    const int64_t length = words.extent(0);
    return {words.type(), length, words.elements() / length, bits.low, bits.high};
}

/// Holds the buffer, since another thread may move the array to a new one.
struct Dense {
    Array array;
    std::shared_ptr<graph::Storage> storage;
    int64_t offset;
};

Dense store_densely(const Array& words) {
    evaluate(words);
    std::unique_lock lock(graph::mutex());
    const graph::Node& node = *words.node();
    if (is_dense(node.shape, node.operation.steps)) return {words, node.storage, node.offset};
    lock.unlock();
    return store_densely(copy(words));
}

Array sort_by_sorter(const Array& words, Bits bits) {
    const Dense from = store_densely(words);
    Array sorted = allocate(words.device(), words.type(), words.shape());
    words.device().sorter->sort(sorting_of(words, bits), from.storage->buffer.handle(), from.offset,
                                sorted.node()->storage->buffer.handle());
    return sorted;
}

/// Finds by bisection how far a merge has got through each of its two runs, at the start or the end
/// of one tile. The runs' length, a power of two, is the second input; the tile's is the setting.
void find_bounds(const ir::Task& task) {
    const ir::Source& words = task.input(0);
    const Value side = task.index(0), row = task.index(2), length = words.extent(0);
    const Value width = task.as_index(task.input(1)({}).real);
    const Value first = task.index(1) * task.setting(0),
                start = first - (first & (width - 1 + width));
    const Value middle = start + minimum(width, length - start);
    const Value end = middle + minimum(width, length - middle);
    const Value place = first + minimum(side * task.setting(0), end - first);

    const ir::Variable left(maximum(start, place - (end - middle))), limit(minimum(place, middle));
    auto right_for = [&](Value at) { return middle + (place - at); };
    task.loop_while([&] { return left.value() < limit.value(); },
                    [&] {
                        const Value guess = left.value() + ((limit.value() - left.value()) >> 1);
                        const Value is_before =
                            words({guess, row}).real <= words({right_for(guess) - 1, row}).real;
                        left.set(select(is_before, guess + 1, left.value()));
                        limit.set(select(is_before, limit.value(), guess));
                    });
    for (int part = 0; Value bound : {left.value(), right_for(left.value())})
        task.output(0).set({2 * side + part++, task.index(1), row},
                           {DType::S64, convert(bound, ir::Scalar::S64)});
}

Array sort_tiles(const std::vector<RoutinePort>& inputs) {
    const Array& words = inputs[0].array;
    Array sorted = allocate(words.device(), words.type(), words.shape());
    evaluate_routine({schedule::Routine::Kind::Sort, words.shape()}, inputs, {sorted});
    return sorted;
}

/// Three kernels, however long the rows of the matrix are.
Array sort_by_merging(const Array& words) {
    static constexpr ir::Procedure bounding{"merge_bounds", 200, find_bounds};
    runtime::Device& device = words.device();
    const int64_t tile = schedule::sorted_tile(words.type(), device.target);
    const int64_t length = words.extent(0), tiles = divide_up(length, tile), rows = words.extent(1);
    // The kernel is slow to compile, so only a large array repays one with its producer fused in.
    constexpr int64_t worth_fusing = 1 << 20;
    Array sorted =
        sort_tiles({{words.elements() < worth_fusing ? store_densely(words).array : words}});
    for (int64_t width = tile; width < length; width *= 2) {
        const Array size = constant(device, Number::integer(DType::S64, width));
        Array bounds = allocate(device, DType::S64, {4, tiles, rows});
        run(bounding, {2, tiles, rows}, {sorted, size}, {bounds}, {tile});
        sorted = sort_tiles({{sorted}, {bounds}});
    }
    return sorted;
}

}  // namespace

bool suits_sorter(const Array& words) {
    runtime::Sorter* const sorter = words.device().sorter;
    return sorter != nullptr && sorter->suits(sorting_of(words, {}));
}

Array sort_words(const Array& words, Bits bits) {
    if (suits_sorter(words)) return sort_by_sorter(words, bits);
    const int64_t length = words.extent(0);
    return reshape(sort_by_merging(reshape(words, {length, words.elements() / length})),
                   words.shape());
}

}  // namespace flashover::plan
