// Convolution, recursive filters, interpolation and sliding windows.
#include "bindings.hpp"
#include "ops/signal/convolve.hpp"
#include "ops/signal/layer.hpp"
#include "ops/signal/recursive.hpp"
#include "ops/signal/sample.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

namespace flashover::python {
namespace {

/// Each has two numbers.
ops::Slidings slidings_of(const Shape& size, const Shape& step, const Shape& padding,
                          const Shape& dilation) {
    auto along = [&](int axis) {
        return ops::Sliding{size.at(axis), step.at(axis), padding.at(axis), dilation.at(axis)};
    };
    return {along(0), along(1)};
}

/// Along the first axes, one for each of Python's positions. Without `outside`, the edges repeat.
Array interpolate(One x, const std::vector<Array>& positions, ops::Interpolation how,
                  std::optional<double> outside) {
    const plan::Operands reversed(positions.rbegin(), positions.rend());
    Axes axes;
    SmallVector<ops::Grid> grids;
    for (int axis = 0; axis < count_of(positions); ++axis) {
        axes.push_back(axis);
        grids.push_back({axis});
    }
    return outside ? ops::interpolate(x, grids, reversed, how, *outside)
                   : ops::sample(x, axes, reversed, how);
}

Array add_windows(One windows, const Shape& size, const ops::Slidings& slidings) {
    for (int axis : {0, 1}) {
        if (slidings[axis].count(size.at(axis)) != windows.extent(2 + axis))
            fail(Cause::Size, "{} are not the windows of an image of shape {}",
                 to_string(windows.shape()), to_string(size));
    }
    return ops::add_windows(windows, size[0], size[1], slidings);
}

void bind_filters(nb::module_& core) {
    nb::enum_<ops::Domain>(core, "Domain")
        .value("auto", ops::Domain::Cheaper)
        .value("direct", ops::Domain::Space)
        .value("fft", ops::Domain::Frequency);
    core.def("convolve", released([](One x, One filter, bool is_full, ops::Domain domain) {
                 return ops::convolve(x, filter, filter.rank(),
                                      is_full ? ops::Extent::Full : ops::Extent::Same, domain);
             }));
    core.def("iir", released(ops::iir));
    nb::enum_<ops::Interpolation>(core, "Interpolation")
        .value("nearest", ops::Interpolation::Nearest)
        .value("lower", ops::Interpolation::Lower)
        .value("linear", ops::Interpolation::Linear)
        .value("cosine", ops::Interpolation::Cosine)
        .value("cubic", ops::Interpolation::Spline);
    core.def("interpolate", released(interpolate), "x"_a, "positions"_a, "how"_a,
             "outside"_a.none());
}

void bind_windows(nb::module_& core) {
    using Layer = ops::ConvolutionLayer;
    using Slidings = ops::Slidings;
    nb::class_<Slidings>(core, "Slidings").def(nb::new_(&slidings_of));
    core.def("windows_of", released(ops::windows_of));
    core.def("add_windows", released(add_windows));
    core.def("layer", released([](One x, One filters, const Slidings& slidings) {
                 return Layer(x, filters, slidings).output();
             }));
    core.def("layer_gradient",
             released([](One x, One filters, const Slidings& slidings, One gradient, int which) {
                 constexpr std::array parts{&Layer::signal_gradient, &Layer::filter_gradient,
                                            &Layer::bias_gradient};
                 return std::invoke(parts.at(which), Layer(x, filters, slidings), gradient);
             }));
}

const Part part([](nb::module_& core) {
    bind_filters(core);
    bind_windows(core);
});

}  // namespace
}  // namespace flashover::python
