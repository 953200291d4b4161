#include "ops/image/neighbours.hpp"

#include "base/error.hpp"
#include "ops/shape/shape.hpp"
#include "plan/views.hpp"

namespace flashover::ops {

Neighbours::Neighbours(const Array& image, const Shape& window, Edge edge)
    : shape_(with_rank(image, count_of(window)).shape()), window_(window) {
    Shape before, after;
    for (int64_t length : window) {
        before.push_back(length / 2);
        after.push_back((length - 1) / 2);
    }
    padded = pad(image, before, after, edge);
}

Array Neighbours::operator()(int64_t down, int64_t right) const {
    return crop(padded, {window_[0] / 2 + down, window_[1] / 2 + right}, shape_);
}

std::vector<Array> Neighbours::each() const {
    std::vector<Array> views;
    for (int64_t column = 0; column < window_[1]; ++column)
        for (int64_t row = 0; row < window_[0]; ++row)
            views.push_back(crop(padded, {row, column}, shape_));
    return views;
}

Array Neighbours::windows() const {
    plan::View slid = plan::View::whole(shape_);
    for (int axis = 0; axis < count_of(window_); ++axis) slid.add(window_[axis], axis);
    return plan::view(padded, slid);
}

Axes Neighbours::tap_axes() const {
    Axes axes;
    for (int axis = 0; axis < count_of(window_); ++axis) axes.push_back(count_of(shape_) + axis);
    return axes;
}

void check_window(const Shape& window) {
    double taps = 1;
    for (int64_t length : window) taps *= static_cast<double>(std::max<int64_t>(length, 0));
    if (taps < 1 || taps > 1 << 26)
        fail(Cause::Argument, "the window {} does not have from 1 to 2^26 elements",
             to_string(window));
}

}  // namespace flashover::ops
