// Geometry, and finding the same points in two images.
#include "bindings.hpp"
#include "ops/image/geometry.hpp"
#include "ops/shape/shape.hpp"
#include "ops/vision/features.hpp"
#include "ops/vision/homography.hpp"
#include "ops/vision/neighbours.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

namespace flashover::python {
namespace {

using One = const Array&;

std::vector<Array> parts_of(const ops::Described& found) {
    const ops::Features& at = found.features;
    return {at.x, at.y, at.score, at.orientation, at.size, found.descriptors};
}

void bind_geometry(nb::module_& core) {
    nb::enum_<ops::Interpolation>(core, "Interpolation")
        .value("nearest", ops::Interpolation::Nearest)
        .value("linear", ops::Interpolation::Linear)
        .value("cubic", ops::Interpolation::Spline);
    core.def("resize", released(ops::resize));
    core.def("warp", released([](One x, One matrix, const Shape& size, ops::Interpolation how) {
                 return ops::warp(x, ops::Projection::of(matrix).inverse(), size, how);
             }));
}

void bind_features(nb::module_& core) {
    core.def("orb", released([](One x, double threshold, int64_t most, int64_t levels) {
                 return parts_of(ops::orb(
                     ops::transpose(x), {.threshold = threshold, .most = most, .levels = levels}));
             }));
    core.def("sift", released([](One x, double contrast, double peak) {
                 return parts_of(ops::sift(ops::transpose(x),
                                           {.contrast = contrast, .intensity_scale = 1 / peak}));
             }));
    nb::enum_<ops::Metric>(core, "Metric")
        .value("cityblock", ops::Metric::Absolute)
        .value("sqeuclidean", ops::Metric::Squared)
        .value("hamming", ops::Metric::Hamming);
    core.def("nearest_neighbours",
             released([](One queries, One points, int64_t count, ops::Metric metric) {
                 const ops::Placed found = ops::nearest_neighbours(queries, points, count, metric);
                 return std::pair(found.values, found.places);
             }));
    core.def("find_homography",
             released([](One x, One y, One to_x, One to_y, double threshold, int64_t trials) {
                 const ops::Homography found = ops::find_homography(
                     {x, y, to_x, to_y}, ops::Estimator::Consensus, threshold, trials, x.type());
                 return std::pair(found.matrix, found.inliers);
             }));
}

const Part part([](nb::module_& core) {
    bind_geometry(core);
    bind_features(core);
});

}  // namespace
}  // namespace flashover::python
