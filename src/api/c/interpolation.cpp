#include "api/c/interpolation.hpp"

#include "api/c/output.hpp"
#include "ops/elementwise/elementwise.hpp"

#include <af/signal.h>

using namespace flashover;
using namespace flashover::api;

namespace {

Array approximate(const Array& x, const SmallVector<ops::Grid>& grids,
                  const plan::Operands& positions, af_interp_type method, float outside) {
    if (!is_floating(x.type()))
        fail(Cause::Argument, "the values are {}, which is not a floating type", name(x.type()));
    const Array& first = positions[0];
    for (const Array& position : positions) {
        if (is_double(position.type()) != is_double(x.type()))
            fail(Cause::Argument, "positions of {} differ in precision from values of {}",
                 name(position.type()), name(x.type()));
    }
    if (x.is_empty() || first.is_empty())
        return ops::zeros(x.device(), x.type(), to_shape(0, nullptr));
    Array result = ops::interpolate(x, grids, positions, to_interpolation(method), outside);
    for (int axis = 0; axis < rank; ++axis) {
        if (result.extent(axis) != x.extent(axis) &&
            !std::ranges::count(grids, axis, &ops::Grid::axis))
            fail(Cause::Size, "positions of shape {} have a batch that values of shape {} lack",
                 to_string(first.shape()), to_string(x.shape()));
    }
    return result;
}

auto along_one(af_array x, af_array positions, ops::Grid grid, af_interp_type method,
               float outside) {
    return [=] {
        if (method == AF_INTERP_BILINEAR || method == AF_INTERP_BILINEAR_COSINE ||
            method == AF_INTERP_BICUBIC || method == AF_INTERP_BICUBIC_SPLINE)
            fail(Cause::Argument, "the interpolation method {} is for two axes",
                 static_cast<int>(method));
        return approximate(get(x), {grid}, {get(positions)}, method, outside);
    };
}

auto along_two(af_array x, af_array first, ops::Grid first_grid, af_array second,
               ops::Grid second_grid, af_interp_type method, float outside) {
    return [=] {
        if (get(first).shape() != get(second).shape())
            fail(Cause::Size, "the positions have the different shapes {} and {}",
                 to_string(get(first).shape()), to_string(get(second).shape()));
        return approximate(get(x), {first_grid, second_grid}, {get(first), get(second)}, method,
                           outside);
    };
}

}  // namespace

af_err af_approx1(af_array* out, af_array x, af_array positions, af_interp_type method,
                  float outside) {
    return give(__func__, out, along_one(x, positions, {0}, method, outside));
}
af_err af_approx1_v2(af_array* out, af_array x, af_array positions, af_interp_type method,
                     float outside) {
    return give_or_replace(__func__, out, along_one(x, positions, {0}, method, outside));
}
af_err af_approx1_uniform(af_array* out, af_array x, af_array positions, int axis, double start,
                          double step, af_interp_type method, float outside) {
    return give(__func__, out, along_one(x, positions, {axis, start, step}, method, outside));
}
af_err af_approx1_uniform_v2(af_array* out, af_array x, af_array positions, int axis, double start,
                             double step, af_interp_type method, float outside) {
    return give_or_replace(__func__, out,
                           along_one(x, positions, {axis, start, step}, method, outside));
}

af_err af_approx2(af_array* out, af_array x, af_array first, af_array second, af_interp_type method,
                  float outside) {
    return give(__func__, out, along_two(x, first, {0}, second, {1}, method, outside));
}
af_err af_approx2_v2(af_array* out, af_array x, af_array first, af_array second,
                     af_interp_type method, float outside) {
    return give_or_replace(__func__, out, along_two(x, first, {0}, second, {1}, method, outside));
}
af_err af_approx2_uniform(af_array* out, af_array x, af_array first, int first_axis,
                          double first_start, double first_step, af_array second, int second_axis,
                          double second_start, double second_step, af_interp_type method,
                          float outside) {
    return give(__func__, out,
                along_two(x, first, {first_axis, first_start, first_step}, second,
                          {second_axis, second_start, second_step}, method, outside));
}
af_err af_approx2_uniform_v2(af_array* out, af_array x, af_array first, int first_axis,
                             double first_start, double first_step, af_array second,
                             int second_axis, double second_start, double second_step,
                             af_interp_type method, float outside) {
    return give_or_replace(__func__, out,
                           along_two(x, first, {first_axis, first_start, first_step}, second,
                                     {second_axis, second_start, second_step}, method, outside));
}
