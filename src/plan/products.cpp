#include "plan/products.hpp"

#include "plan/collective.hpp"
#include "plan/evaluate.hpp"

namespace flashover::plan {

Array as_factors(const Array& words) {
    const int64_t count = words.extent(0), missing = round_up(count, count <= 8 ? 8 : 16) - count;
    return missing == 0 ? words : pad(words, {0}, {missing}, Border::Zero);
}

Array fold_products(const ir::Reducer& reducer, DType type, const Array& left, const Array& right,
                    int64_t length, const Operands& operands) {
    evaluate(std::array{left, right});
    std::vector<RoutinePort> inputs{{left}, {right}};
    for (const Array& operand : operands) inputs.push_back({operand, true});
    Array results = allocate(left.device(), type, {left.extent(1), right.extent(1) / length});
    evaluate_routine(
        {.kind = schedule::Routine::Kind::Products, .domain = results.shape(), .reducer = &reducer},
        std::move(inputs), {results});
    return results;
}

}  // namespace flashover::plan
