// Filters, measures and files of images. The core's axes 0 and 1 are Python's columns and rows.
#include "bindings.hpp"
#include "ops/image/color.hpp"
#include "ops/image/deconvolution.hpp"
#include "ops/image/files.hpp"
#include "ops/image/filters.hpp"
#include "ops/image/measures.hpp"
#include "ops/image/median.hpp"
#include "ops/image/morphology.hpp"
#include "ops/image/regions.hpp"
#include "ops/image/segmentation.hpp"
#include "ops/image/smoothing.hpp"
#include "ops/scan/histogram.hpp"
#include "ops/shape/shape.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

namespace flashover::python {
namespace {

void bind_filters(nb::module_& core) {
    nb::enum_<ops::Edge>(core, "Edge")
        .value("constant", ops::Edge::Zero)
        .value("nearest", ops::Edge::Clamp)
        .value("mirror", ops::Edge::Mirror)
        .value("reflect", ops::Edge::Symmetric)
        .value("wrap", ops::Edge::Periodic);
    core.def("pad", released(ops::pad));
    core.def("sobel", released(ops::sobel));
    core.def("gradient", released(ops::gradient));
    core.def("median_filter", released(ops::median_filter));
    core.def("masked_extreme", released([](One x, One mask, bool dilates) {
                 return ops::masked_extreme(
                     x, mask, mask.rank(),
                     dilates ? ops::Morphology::Dilate : ops::Morphology::Erode);
             }));
}

void bind_restoration(nb::module_& core) {
    nb::enum_<ops::Flow>(core, "Flow")
        .value("exponential", ops::Flow::Exponential)
        .value("quadratic", ops::Flow::Quadratic)
        .value("curvature", ops::Flow::Curvature);
    core.def("bilateral", released(ops::bilateral));
    core.def("mean_shift", released(ops::mean_shift));
    core.def("diffuse", released(ops::diffuse));
    core.def("tikhonov", released(ops::deconvolve_tikhonov));
    core.def("landweber", released(ops::deconvolve_landweber));
    core.def("richardson_lucy", released(ops::deconvolve_richardson_lucy));
}

void bind_measures(nb::module_& core) {
    core.def("histogram", released(ops::histogram));
    core.def("equalize", released(ops::equalize));
    core.def("summed_areas", released(ops::summed_areas));
    core.def("moments", released([](One x) { return ops::moments(x, {0, 1, 2, 3}); }));
    core.def("label_regions", released(ops::label_regions));
    core.def("find_edges", released([](One x, double low, std::optional<double> high) {
                 return ops::find_edges(x, {low, high});
             }),
             "x"_a, "low"_a, "high"_a.none());
    core.def("grow_region", released([](One x, One rows, One columns, int64_t radius,
                                        double deviations, int64_t rounds) {
                 return ops::grow_region(x, columns, rows, {radius, deviations, rounds});
             }));
}

void bind_colors(nb::module_& core) {
    const nb::dict lumas;
    lumas["bt601"] = ops::luma_601;
    lumas["bt709"] = ops::luma_709;
    lumas["bt2020"] = ops::luma_2020;
    core.attr("lumas") = lumas;
    core.def("rgb_to_gray", released(ops::rgb_to_gray));
    core.def("rgb_to_hsv", released(ops::rgb_to_hsv));
    core.def("hsv_to_rgb", released(ops::hsv_to_rgb));
    core.def("rgb_to_ycbcr", released(ops::rgb_to_ycbcr));
    core.def("ycbcr_to_rgb", released(ops::ycbcr_to_rgb));
}

/// Between the core's rows, columns and channels, and the same list in Python.
Array reversed_axes(One image) { return ops::permute(image, {2, 1, 0}); }

void bind_files(nb::module_& core) {
    nb::enum_<ops::ImageFormat>(core, "ImageFormat")
        .value("png", ops::ImageFormat::Png)
        .value("jpeg", ops::ImageFormat::Jpeg)
        .value("tiff", ops::ImageFormat::Tiff)
        .value("bmp", ops::ImageFormat::Bmp)
        .value("pnm", ops::ImageFormat::Pnm);
    // Reading `bytes` needs no GIL, since they never change.
    core.def(
        "load_image", released([](const nb::bytes& path, runtime::Device& device) {
            return reversed_axes(ops::load_image(device, path.c_str(), {.turns_upright = true}));
        }));
    core.def("decode_image", released([](const nb::bytes& file, runtime::Device& device) {
                 return reversed_axes(ops::decode_image(device, {file.c_str(), file.size()},
                                                        {.turns_upright = true}));
             }));
    core.def("save_image", released([](const nb::bytes& path, One image) {
                 ops::save_image(path.c_str(), reversed_axes(image));
             }));
    core.def("encode_image", [](One image, ops::ImageFormat format) {
        const std::string file = released(ops::encode_image)(reversed_axes(image), format);
        return nb::bytes(file.data(), file.size());
    });
}

const Part part([](nb::module_& core) {
    bind_filters(core);
    bind_restoration(core);
    bind_measures(core);
    bind_colors(core);
    bind_files(core);
});

}  // namespace
}  // namespace flashover::python
