#include "api/cpp/wrap.hpp"

#include <af/image.h>

namespace af {

using namespace wrapping;

array resize(const array& image, dim_t rows, dim_t columns, interpType method) {
    return call(af_resize, image, rows, columns, method);
}

array resize(float row_factor, float column_factor, const array& image, interpType method) {
    auto scaled = [&](unsigned axis, float factor) {
        const float length = static_cast<float>(image.dims(axis)) * factor;
        if (!(length >= 1 && length < 0x1p62F))
            fail(AF_ERR_SIZE, "resize: the factor " + std::to_string(factor) + " leaves no image");
        return static_cast<dim_t>(length);
    };
    return resize(image, scaled(0, row_factor), scaled(1, column_factor), method);
}

array resize(float factor, const array& image, interpType method) {
    return resize(factor, factor, image, method);
}
array rotate(const array& image, float radians, bool crop, interpType method) {
    return call(af_rotate, image, radians, crop, method);
}
array transform(const array& image, const array& matrix, dim_t rows, dim_t columns,
                interpType method, bool inverse) {
    return call(af_transform, image, matrix, rows, columns, method, inverse);
}
array transformCoordinates(const array& matrix, float rows, float columns) {
    return call(af_transform_coordinates, matrix, rows, columns);
}
array translate(const array& image, float down, float right, dim_t rows, dim_t columns,
                interpType method) {
    return call(af_translate, image, down, right, rows, columns, method);
}
array scale(const array& image, float row_factor, float column_factor, dim_t rows, dim_t columns,
            interpType method) {
    return call(af_scale, image, row_factor, column_factor, rows, columns, method);
}
array skew(const array& image, float row_radians, float column_radians, dim_t rows, dim_t columns,
           bool inverse, interpType method) {
    return call(af_skew, image, row_radians, column_radians, rows, columns, method, inverse);
}

}  // namespace af
