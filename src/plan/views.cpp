#include "plan/views.hpp"

#include "plan/patterns.hpp"

#include <algorithm>
#include <numeric>

namespace flashover::plan {
namespace {

using Kind = graph::Operation::Kind;

/// A view that needs no node beneath it, if the source is stored or constant and `arrange` finds a
/// layout.
template <typename Arrange>
std::optional<Array> view_leaf(const Array& source, const Shape& shape, Arrange arrange) {
    const graph::Node& from = *source.node();
    if (elements(shape) == 0) return Array(make_node(from.device, from.type, shape));
    const std::lock_guard lock(graph::mutex());
    if (from.operation.kind == Kind::Constant) return constant(from.device, from.number, shape);
    const std::optional<Layout> layout = from.is_stored() ? arrange(from.layout()) : std::nullopt;
    if (!layout) return std::nullopt;
    auto node = make_node(from.device, from.type, shape);
    node->attach(from.storage, layout->strides, layout->offset);
    return Array(std::move(node));
}

Array view_lazily(const Array& source, const View& view, bool is_linear) {
    return make_lazy({.kind = Kind::View,
                      .is_linear = is_linear,
                      .axes = view.axes,
                      .steps = view.steps,
                      .offsets = view.offsets},
                     source.type(), view.shape, {source});
}

/// The view that gives `to`, if it only splits axes or adds and drops those of extent 1.
std::optional<View> split_axes(const Shape& from, const Shape& to) {
    View view{.offsets = Shape(from.size())};
    int axis = 0;
    int64_t used = 1;
    for (int64_t length : to) {
        while (length > 1 && used == from[axis]) {
            ++axis;
            used = 1;
        }
        if (length > 1 && from[axis] % (used * length) != 0) return std::nullopt;
        view.add(length, axis, used);
        used *= length;
    }
    return view;
}

}  // namespace

View View::whole(const Shape& shape) {
    View view{shape, Axes(shape.size()), Shape(shape.size(), 1), Shape(shape.size())};
    std::iota(view.axes.begin(), view.axes.end(), 0);
    return view;
}

void View::add(int64_t extent, int axis, int64_t step) {
    shape.push_back(extent);
    axes.push_back(axis < count_of(offsets) ? axis : -1);
    steps.push_back(step);
}

Array view(const Array& source, const View& view) {
    auto arrange = [&](const Layout& from) {
        Layout layout{view.shape, Shape(view.shape.size()), from.offset};
        for (size_t axis = 0; axis < view.offsets.size(); ++axis)
            layout.offset += view.offsets[axis] * from.strides[axis];
        for (size_t axis = 0; axis < view.axes.size(); ++axis)
            if (view.axes[axis] >= 0 && view.shape[axis] > 1)
                layout.strides[axis] = view.steps[axis] * from.strides[view.axes[axis]];
        return std::optional(layout);
    };
    if (std::optional<Array> leaf = view_leaf(source, view.shape, arrange)) return *std::move(leaf);
    return view_lazily(source, view, false);
}

Array reshape(const Array& source, const Shape& shape) {
    if (shape == source.shape()) return source;
    if (std::optional<Array> leaf =
            view_leaf(source, shape, [&](const Layout& from) { return from.reshaped(shape); }))
        return *std::move(leaf);
    if (const std::optional<View> split = split_axes(source.shape(), shape))
        return view_lazily(source, *split, false);

    // In anything dense, position p of the whole is index p along the first axis that has any
    // length.
    const auto first =
        std::ranges::find_if(source.shape(), [](int64_t length) { return length > 1; }) -
        source.shape().begin();
    return view_lazily(source,
                       {shape, Axes(shape.size(), static_cast<int>(first)), dense_strides(shape),
                        Shape(source.rank())},
                       true);
}

Array before_merging(const Array& array) {
    const std::lock_guard lock(graph::mutex());
    const graph::Node& node = *array.node();
    return node.operation.kind == Kind::View && node.operation.is_linear ? Array(node.operands[0])
                                                                         : array;
}

Array broadcast(const Array& source, const Shape& shape) {
    if (shape == source.shape()) return source;
    View stretched{.offsets = Shape(source.rank())};
    for (int axis = 0; axis < count_of(shape); ++axis)
        stretched.add(shape[axis], source.extent(axis) == 1 ? -1 : axis);
    return view(source, stretched);
}

Array copy(const Array& source) {
    static constexpr ir::Function same{"copy", 0, [](ir::Elements x, DType) { return x[0]; }};
    return map(same, source.type(), source.shape(), {source});
}

}  // namespace flashover::plan
