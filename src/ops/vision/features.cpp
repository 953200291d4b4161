#include "ops/vision/features.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/assemble.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/sort.hpp"
#include "plan/evaluate.hpp"

namespace flashover::ops {

Corners Corners::none(runtime::Device& device) {
    const Array nowhere = zeros(device, DType::S32, {0});
    return {nowhere, nowhere, zeros(device, DType::F32, {0})};
}

Corners Corners::at(const Array& places) const {
    const std::array taken{take_along(rows, places, 0), take_along(columns, places, 0),
                           take_along(scores, places, 0)};
    plan::evaluate(taken);
    return {taken[0], taken[1], taken[2]};
}

Corners Corners::first(int64_t most) const {
    const Slices kept{{0, std::min(most, count())}};
    return {slice(rows, kept), slice(columns, kept), slice(scores, kept)};
}

Features Corners::as_features() const {
    return {cast(columns, DType::F32), cast(rows, DType::F32), cast(scores, DType::F32),
            zeros(rows.device(), DType::F32, {count()}),
            plan::constant(rows.device(), Number(DType::F32, 1), {count()})};
}

Corners strongest(const Corners& corners, int64_t most) {
    most = std::min(most, corners.count());
    if (most == 0) return corners.first(0);
    return corners.at(top(corners.scores, most, 0, Order::Descending).places);
}

Described joined(const std::vector<Described>& parts, runtime::Device& device, int64_t length,
                 DType type) {
    if (parts.empty())
        return {Corners::none(device).as_features(), zeros(device, type, {length, 0})};
    auto whole = [&](int axis, auto piece_of) {
        std::vector<Array> pieces;
        for (const Described& part : parts) pieces.push_back(piece_of(part));
        return join(pieces, axis);
    };
    auto each = [&](Array Features::*field) {
        return whole(0, [&](const Described& part) { return part.features.*field; });
    };
    return {{each(&Features::x), each(&Features::y), each(&Features::score),
             each(&Features::orientation), each(&Features::size)},
            whole(1, [](const Described& part) { return part.descriptors; })};
}

}  // namespace flashover::ops
