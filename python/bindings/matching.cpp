// Geometry, corners, and finding the same points in two images.
#include "bindings.hpp"
#include "ops/image/geometry.hpp"
#include "ops/shape/shape.hpp"
#include "ops/vision/features.hpp"
#include "ops/vision/homography.hpp"
#include "ops/vision/neighbours.hpp"
#include "ops/vision/templates.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

namespace flashover::python {
namespace {

/// Python's rows, columns and scores, which are in its reading order.
std::vector<Array> parts_of(const ops::Corners& corners) {
    return {corners.columns, corners.rows, corners.scores};
}

std::vector<Array> parts_of(const ops::Described& found) {
    const ops::Features& at = found.features;
    return {at.x, at.y, at.score, at.orientation, at.size, found.descriptors};
}

void bind_geometry(nb::module_& core) {
    core.def("resize", released(ops::resize));
    core.def("rotate", released([](One x, double radians, bool grows, ops::Interpolation how) {
                 return ops::rotate(x, -radians, grows, how);
             }));
    core.def("warp", released([](One x, One matrix, const Shape& size, ops::Interpolation how) {
                 return ops::warp(x, ops::Projection::of(matrix).inverse(), size, how);
             }));
}

void bind_corners(nb::module_& core) {
    core.def("fast_corners", released([](One x, double threshold, int64_t arc, bool suppresses) {
                 return parts_of(ops::fast_corners(x, {threshold, arc, suppresses}));
             }));
    core.def("harris_corners",
             released([](One x, int64_t side, double sigma, double k, double threshold,
                         std::optional<int64_t> most) {
                 const ops::Corners found = ops::harris_corners(x, side, sigma, k, threshold);
                 return parts_of(most ? ops::strongest(found, *most) : found);
             }),
             "x"_a, "side"_a, "sigma"_a, "k"_a, "threshold"_a, "most"_a.none());
    core.def("susan_corners", released([](One x, int64_t radius, double difference, double area) {
                 return parts_of(ops::susan_corners(x, radius, difference, area, radius));
             }));
}

void bind_features(nb::module_& core) {
    core.def(
        "orb", released([](One x, double threshold, int64_t most, double scale, int64_t levels,
                           bool blurs) {
            return parts_of(ops::orb(ops::transpose(x), {threshold, most, scale, levels, blurs}));
        }));
    nb::enum_<ops::Cells>(core, "Cells")
        .value("sift", ops::Cells::Square)
        .value("gloh", ops::Cells::LogPolar);
    core.def("sift", released([](One x, int64_t layers, double contrast, double edge_ratio,
                                 double sigma, bool doubles, double white, ops::Cells cells) {
                 return parts_of(ops::sift(ops::transpose(x), {.layers = layers,
                                                               .contrast = contrast,
                                                               .edge_ratio = edge_ratio,
                                                               .sigma = sigma,
                                                               .doubles = doubles,
                                                               .intensity_scale = 1 / white,
                                                               .cells = cells}));
             }));
    core.def("difference_of_gaussians", released(ops::difference_of_gaussians));
}

void bind_matching(nb::module_& core) {
    nb::enum_<ops::Metric>(core, "Metric")
        .value("cityblock", ops::Metric::Absolute)
        .value("sqeuclidean", ops::Metric::Squared)
        .value("hamming", ops::Metric::Hamming);
    core.def("nearest_neighbours",
             released([](One queries, One points, int64_t count, ops::Metric metric) {
                 const ops::Placed found = ops::nearest_neighbours(queries, points, count, metric);
                 return std::pair(found.values, found.places);
             }));
    nb::enum_<ops::Levelling>(core, "Levelling")
        .value("none", ops::Levelling::None)
        .value("shift", ops::Levelling::Shift)
        .value("scale", ops::Levelling::Scale);
    core.def("match_by_distance", released(ops::match_by_distance));
    core.def("match_by_correlation", released(ops::match_by_correlation));
    nb::enum_<ops::Estimator>(core, "Estimator")
        .value("ransac", ops::Estimator::Consensus)
        .value("lmeds", ops::Estimator::LeastMedian);
    core.def("find_homography", released([](One x, One y, One to_x, One to_y, ops::Estimator how,
                                            double threshold, int64_t trials) {
                 const ops::Homography found =
                     ops::find_homography({x, y, to_x, to_y}, how, threshold, trials, x.type());
                 return std::pair(found.matrix, found.inliers);
             }));
}

const Part part([](nb::module_& core) {
    bind_geometry(core);
    bind_corners(core);
    bind_features(core);
    bind_matching(core);
});

}  // namespace
}  // namespace flashover::python
