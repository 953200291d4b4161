#include "ops/signal/windows.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/views.hpp"

namespace flashover::ops {
namespace {

/// `leading`, and then the axes of `x` from `first` on.
Shape with_batches(Shape leading, const Array& x, int first) {
    for (int axis = first; axis < x.rank(); ++axis) leading.push_back(x.extent(axis));
    return leading;
}

/// Exchanges the taps' two axes with the windows' two.
Array turned(const Array& windows) {
    plan::View view = plan::View::whole(windows.shape());
    for (int axis : {0, 1}) {
        std::swap(view.shape[axis], view.shape[axis + 2]);
        std::swap(view.axes[axis], view.axes[axis + 2]);
    }
    return plan::view(windows, view);
}

/// The taps that land on each pixel. Along an axis, the padded position `phase + step * period`
/// takes one tap from each of a few layers of windows. Nothing is divided, and the phases of a
/// period read adjacent taps.
class Landings {
public:
    /// The domain's axes are the phases and periods of axis 0, those of axis 1, the batches, and
    /// the layers of each.
    explicit Landings(const Array& windows)
        : windows_(windows), shape_(with_batches(Shape(4), windows, 4)) {
        shape_.resize(shape_.size() + 2);
        view_ = {Shape(shape_.size(), 1), Axes(shape_.size(), -1), Shape(shape_.size(), 1),
                 Shape(windows.rank())};
        for (int axis = 4; axis < windows.rank(); ++axis) follow(axis, axis, shape_[axis]);
    }

    void slide(int axis, const Sliding& sliding, int64_t length) {
        const int phase = 2 * axis, period = phase + 1, layer = windows_.rank() + axis;
        const int64_t reach = length + sliding.padding, count = sliding.count(length);
        const int64_t step = count > 1 ? sliding.step : std::min(sliding.step, reach);
        const bool is_dilated = sliding.dilation > 1 && sliding.taps > 1;
        index_type_ = reach + sliding.padding < 1 << 30 ? DType::S32 : DType::S64;
        shape_[phase] = step;
        shape_[period] = divide_up(reach, step);
        shape_[layer] = is_dilated ? sliding.taps : divide_up(sliding.taps, step);

        if (!is_dilated && count < shape_[layer]) {
            // Windows that nearly fill the axis are few, and each is a layer.
            shape_[phase] = reach;
            shape_[period] = 1;
            shape_[layer] = count;
            follow(layer, axis + 2, count);
            return look_up(phase, axis, subtract(along(phase), along(layer, step)));
        }
        Array back = along(layer);
        if (is_dilated) {
            follow(layer, axis, sliding.taps);
            back = along(layer, sliding.dilation, step);
            if (step > 1)
                checks_.insert(checks_.end(),
                               {along(layer, sliding.dilation, 1, step), along(phase)});
        } else if (sliding.taps % step == 0) {
            follow(phase, axis, step);
            follow(layer, axis, shape_[layer], step);
        } else {
            look_up(phase, axis, add(along(phase), along(layer, step)));
        }
        if (shape_[layer] == 1 && shape_[period] <= count)
            follow(period, axis + 2, shape_[period]);
        else
            look_up(period, axis + 2, subtract(along(period), back));
    }

    Array total() const {
        static constexpr ir::Function checked{
            "checked", 2, [](ir::Elements x, DType) {
                ir::Value lands = equal(x[1].real, x[2].real);
                for (size_t i = 3; i < x.size(); i += 2)
                    lands = lands & equal(x[i].real, x[i + 1].real);
                return x[0].each([&](ir::Value part) { return select(lands, part, 0); });
            }};
        Array taps = plan::view(windows_, view_);
        if (!indices_.empty())
            taps = plan::gather(taps, gathered_, {indices_.begin(), indices_.end()}, shape_);
        plan::Operands operands{taps};
        operands.insert(operands.end(), checks_.begin(), checks_.end());
        if (!checks_.empty()) taps = plan::map(checked, taps.type(), shape_, operands);
        const int layer = windows_.rank();
        return plan::reshape(
            sum(taps, {layer, layer + 1}),
            with_batches({shape_[0] * shape_[1], shape_[2] * shape_[3]}, windows_, 4));
    }

private:
    void follow(int axis, int source, int64_t extent, int64_t step = 1) {
        view_.shape[axis] = extent;
        view_.axes[axis] = source;
        view_.steps[axis] = step;
    }

    /// An index that may be out of range reads the nearest tap instead, and counts as zero.
    void look_up(int axis, int source, const Array& index) {
        static constexpr ir::Function clamp{
            "clamp", 1, [](ir::Elements x, DType type) {
                return ir::Element{type, ir::minimum(ir::maximum(x[0].real, 0), x[1].real)};
            }};
        follow(axis, source, windows_.extent(source));
        const Array last = like(index, static_cast<double>(windows_.extent(source) - 1));
        gathered_.push_back(axis);
        indices_.push_back(combine(clamp, index.type(), {index, last}));
        checks_.insert(checks_.end(), {index, indices_.back()});
    }

    Array along(int axis, int64_t step = 1, int64_t divisor = 1, int64_t modulus = 0) const {
        Shape line(shape_.size(), 1), steps(shape_.size());
        line[axis] = shape_[axis];
        steps[axis] = step;
        return cast(plan::coordinate(windows_.device(), line, steps, divisor, modulus),
                    index_type_);
    }

    const Array& windows_;
    Shape shape_;
    DType index_type_ = DType::S32;
    plan::View view_;
    Axes gathered_;
    std::vector<Array> indices_;
    std::vector<Array> checks_;  // pairs that are equal where a tap lands
};

}  // namespace

int64_t Sliding::count(int64_t length) const {
    constexpr int64_t most = int64_t{1} << 58;
    if (taps < 1 || step < 1 || dilation < 1 || padding < 0)
        fail(Cause::Argument,
             "the window {}, step {} and dilation {} must be positive, and the padding {} not "
             "negative",
             taps, step, dilation, padding);
    if (length < 0 || length > most || padding > (most - length) / 2)
        fail(Cause::Size, "the length {}, padded by {} at each end, is not from 0 to {}", length,
             padding, most);
    const int64_t room = length + 2 * padding - 1;
    if (room < 0 || taps - 1 > room / dilation)
        fail(Cause::Argument,
             "a window of {} taps, {} apart, does not fit {} elements padded by {}", taps, dilation,
             length, padding);
    return (room - (taps - 1) * dilation) / step + 1;
}

Array windows_of(const Array& image, const Slidings& slidings) {
    const Shape counts{slidings[0].count(image.extent(0)), slidings[1].count(image.extent(1))};
    const Shape padding{slidings[0].padding, slidings[1].padding};
    plan::View view{.offsets = Shape(std::max(image.rank(), 2))};
    for (int axis : {0, 1})
        view.add(slidings[axis].taps, axis, slidings[axis].taps > 1 ? slidings[axis].dilation : 1);
    for (int axis : {0, 1})
        view.add(counts[axis], axis, counts[axis] > 1 ? slidings[axis].step : 1);
    for (int axis = 2; axis < image.rank(); ++axis) view.add(image.extent(axis), axis);
    if (image.is_empty()) return zeros(image.device(), image.type(), view.shape);
    const Array plane =
        plan::reshape(image, with_batches({image.extent(0), image.extent(1)}, image, 2));
    return plan::view(
        padding == Shape(2) ? plane : plan::pad(plane, padding, padding, Border::Zero), view);
}

Array add_windows(const Array& windows, int64_t rows, int64_t columns, const Slidings& slidings) {
    const Shape shape = with_batches({rows, columns}, windows, 4);
    check_shape(shape);
    if (elements(shape) == 0) return zeros(windows.device(), windows.type(), shape);
    if (windows.type() == DType::F16)
        return cast(add_windows(cast(windows, DType::F32), rows, columns, slidings), DType::F16);
    Landings landings(windows);
    for (int axis : {0, 1}) landings.slide(axis, slidings[axis], shape[axis]);
    Array whole = landings.total();
    if (whole.shape() == shape) return whole;
    return slice(whole, {{slidings[0].padding, rows}, {slidings[1].padding, columns}});
}

Array unwrap(const Array& image, const Slidings& slidings, WindowsAs layout) {
    Array windows = windows_of(image, slidings);
    if (layout == WindowsAs::Rows) windows = turned(windows);
    const Shape& shape = windows.shape();
    return plan::reshape(windows,
                         with_batches({shape[0] * shape[1], shape[2] * shape[3]}, image, 2));
}

Array wrap(const Array& matrix, int64_t rows, int64_t columns, const Slidings& slidings,
           WindowsAs layout) {
    const bool in_columns = layout == WindowsAs::Columns;
    check_shape({slidings[0].padding, slidings[1].padding});
    Shape shape{slidings[0].taps, slidings[1].taps, slidings[0].count(rows),
                slidings[1].count(columns)};
    check_shape(shape);
    if (matrix.extent(in_columns ? 0 : 1) != shape[0] * shape[1] ||
        matrix.extent(in_columns ? 1 : 0) != shape[2] * shape[3])
        fail(Cause::Size, "the shape {} does not hold {} by {} windows of {} by {} as its {}",
             to_string(matrix.shape()), shape[2], shape[3], shape[0], shape[1],
             in_columns ? "columns" : "rows");
    if (!in_columns) shape = {shape[2], shape[3], shape[0], shape[1]};
    const Array windows = plan::reshape(matrix, with_batches(shape, matrix, 2));
    return add_windows(in_columns ? windows : turned(windows), rows, columns, slidings);
}

}  // namespace flashover::ops
