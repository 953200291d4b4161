#include "ops/image/geometry.hpp"

#include "api/c/interpolation.hpp"
#include "api/c/output.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/neighbours.hpp"
#include "plan/host.hpp"

#include <af/image.h>
#include <cmath>

using namespace flashover;
using namespace flashover::api;

namespace {

/// Either size being zero asks for the image's own.
Shape size_or_own(const Array& image, dim_t rows, dim_t columns) {
    return rows == 0 || columns == 0 ? Shape{image.extent(0), image.extent(1)}
                                     : Shape{rows, columns};
}

auto transforming(af_array image, af_array matrix, dim_t rows, dim_t columns, af_interp_type method,
                  bool inverse) {
    return [=] {
        if (image == nullptr || matrix == nullptr)
            fail(Cause::Argument, "the image or the matrix is null");
        const ops::Projection given = ops::Projection::of(get(matrix));
        return ops::warp(get(image), inverse ? given : given.inverse(),
                         size_or_own(get(image), rows, columns), to_interpolation(method));
    };
}

}  // namespace

af_err af_resize(af_array* out, af_array image, dim_t rows, dim_t columns, af_interp_type method) {
    return give(__func__, out,
                [&] { return ops::resize(get(image), rows, columns, to_interpolation(method)); });
}

af_err af_rotate(af_array* out, af_array image, float radians, bool crop, af_interp_type method) {
    return give(__func__, out, [&] {
        // ArrayFire rounds the matrix to three decimals. Past this size, that moves whole pixels.
        const Array& x = get(image);
        const double grain = x.extent(0) + x.extent(1) <= 1024 ? 1e-3 : 0;
        return ops::rotate(x, radians, !crop, to_interpolation(method), grain);
    });
}

af_err af_transform(af_array* out, af_array image, af_array matrix, dim_t rows, dim_t columns,
                    af_interp_type method, bool inverse) {
    return give(__func__, out, transforming(image, matrix, rows, columns, method, inverse));
}

af_err af_transform_v2(af_array* out, af_array image, af_array matrix, dim_t rows, dim_t columns,
                       af_interp_type method, bool inverse) {
    return give_or_replace(__func__, out,
                           transforming(image, matrix, rows, columns, method, inverse));
}

af_err af_transform_coordinates(af_array* out, af_array matrix, float rows, float columns) {
    return give(__func__, out, [&] {
        const Array& m = get(matrix);
        if (m.shape() != Shape{3, 3, 1, 1})
            fail(Cause::Argument, "the matrix {} is not 3 by 3", to_string(m.shape()));
        const ops::Projection projection = ops::Projection::of(m);
        const std::array<float, 8> values{0, 0, columns, columns, 0, rows, rows, 0};
        const Array corners = ops::cast(
            plan::from_host(m.device(), DType::F32, {4, 2, 1, 1}, values.data()), m.type());
        const auto [first, second] =
            projection(ops::crop(corners, {0, 0}, {4, 1}), ops::crop(corners, {0, 1}, {4, 1}));
        return ops::join({first, second}, 1);
    });
}

af_err af_translate(af_array* out, af_array image, float down, float right, dim_t rows,
                    dim_t columns, af_interp_type method) {
    return give(__func__, out, [&] {
        return ops::stretch(get(image), {{{0, down}, {1, right}}},
                            size_or_own(get(image), rows, columns), to_interpolation(method));
    });
}

af_err af_scale(af_array* out, af_array image, float row_factor, float column_factor, dim_t rows,
                dim_t columns, af_interp_type method) {
    return give(__func__, out, [&] {
        const Array& x = get(image);
        const ops::Interpolation how = to_interpolation(method);
        if (row_factor == 0 || column_factor == 0) return ops::resize(x, rows, columns, how);
        const std::array<ops::Grid, 2> grids{{{0, 0, 1 / row_factor}, {1, 0, 1 / column_factor}}};
        Shape size{rows, columns};
        for (int axis = 0; axis < 2 && (rows == 0 || columns == 0); ++axis) {
            const float length =
                static_cast<float>(x.extent(axis)) / static_cast<float>(grids[axis].step);
            if (!(length >= 1 && length < 0x1p62F))
                fail(Cause::Size, "the factors {} and {} leave no image", row_factor,
                     column_factor);
            size[axis] = static_cast<int64_t>(length);
        }
        return ops::stretch(x, grids, size, how);
    });
}

af_err af_skew(af_array* out, af_array image, float row_radians, float column_radians, dim_t rows,
               dim_t columns, af_interp_type method, bool inverse) {
    return give(__func__, out, [&] {
        const Array& x = get(image);
        // ArrayFire's meaning of `inverse` here: a lone shear changes axes, and two are rescaled.
        double down = std::tan(column_radians), right = std::tan(row_radians);
        if (inverse && (down == 0 || right == 0)) std::swap(down, right);
        const double scale = inverse ? 1 / (1 - down * right) : 1;
        ops::Projection source;
        for (double value : {1.0, down, 0.0, right, 1.0, 0.0})
            source.coefficients.push_back(
                plan::constant(x.device(), Number(DType::F32, scale * value)));
        return ops::warp(x, source, size_or_own(x, rows, columns), to_interpolation(method));
    });
}
