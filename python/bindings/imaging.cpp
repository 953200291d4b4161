// Filters of signals and images. The core's axes 0 and 1 are Python's columns and rows.
#include "bindings.hpp"
#include "ops/image/files.hpp"
#include "ops/image/filters.hpp"
#include "ops/image/median.hpp"
#include "ops/image/morphology.hpp"
#include "ops/image/regions.hpp"
#include "ops/image/segmentation.hpp"
#include "ops/image/smoothing.hpp"
#include "ops/shape/shape.hpp"
#include "ops/signal/convolve.hpp"
#include "ops/signal/recursive.hpp"
#include "ops/vision/features.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

namespace flashover::python {
namespace {

using One = const Array&;

std::vector<Array> parts_of(const ops::Corners& corners) {
    return {corners.columns, corners.rows, corners.scores};
}

void bind_filters(nb::module_& core) {
    nb::enum_<ops::Edge>(core, "Edge")
        .value("constant", ops::Edge::Zero)
        .value("nearest", ops::Edge::Clamp)
        .value("mirror", ops::Edge::Mirror)
        .value("reflect", ops::Edge::Symmetric)
        .value("wrap", ops::Edge::Periodic);
    core.def("pad", released(ops::pad));
    core.def("convolve", released([](One x, One filter, bool is_full) {
                 return ops::convolve(x, filter, filter.rank(),
                                      is_full ? ops::Extent::Full : ops::Extent::Same);
             }));
    core.def("iir", released(ops::iir));
    core.def("sobel", released(ops::sobel));
    core.def("median_filter", released(ops::median_filter));
    core.def("masked_extreme", released([](One x, One mask, bool dilates) {
                 return ops::masked_extreme(
                     x, mask, mask.rank(),
                     dilates ? ops::Morphology::Dilate : ops::Morphology::Erode);
             }));
    core.def("bilateral", released(ops::bilateral));
    core.def("label_regions", released(ops::label_regions));
    core.def("find_edges", released([](One x, double low, double high) {
                 return ops::find_edges(x, {low, high});
             }));
    core.def("fast_corners", released([](One x, double threshold, int64_t arc) {
                 return parts_of(ops::fast_corners(x, {threshold, arc}));
             }));
}

void bind_files(nb::module_& core) {
    core.def("load_image", [](const nb::bytes& name, runtime::Device& device) {
        const std::string path(name.c_str(), name.size());
        const nb::gil_scoped_release release;
        return ops::permute(ops::load_image(device, path, {.turns_upright = true}), {2, 1, 0});
    });
    core.def("save_image", [](const nb::bytes& name, One given) {
        const std::string path(name.c_str(), name.size());
        const Array image = input(given);
        const nb::gil_scoped_release release;
        ops::save_image(path, ops::permute(image, {2, 1, 0}));
    });
}

const Part part([](nb::module_& core) {
    bind_filters(core);
    bind_files(core);
});

}  // namespace
}  // namespace flashover::python
