#include "api/c/boundary.hpp"
#include "api/c/handle_table.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/color.hpp"
#include "ops/image/files.hpp"
#include "ops/image/samples.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

#include <af/image.h>
#include <flashover/images.h>

using namespace flashover;
using namespace flashover::api;

namespace {

constinit HandleTable<std::string, HandleKind::ImageMemory> files_in_memory;

/// Stored once here, because the file's order is slow for every later reader.
Array stored(const Array& image) { return plan::stored(with_four_axes(image)); }

Array with_channels(const Array& pixels, bool is_color) {
    Array image = ops::cast(pixels, DType::F32);
    if (image.extent(2) == 1) return is_color ? ops::tile(image, {1, 1, 3}) : image;
    if (is_color) return image;
    // Files are made grey with other weights than rgb2gray's.
    return ops::rgb_to_gray(ops::slice_along(image, 2, {0, 3}), {0.2989, 0.5870, 0.1140});
}

ops::ImageFormat to_format(af_image_format format) {
    switch (format) {
    case AF_FIF_PNG: return ops::ImageFormat::Png;
    case AF_FIF_JPEG: return ops::ImageFormat::Jpeg;
    case AF_FIF_TIFF: return ops::ImageFormat::Tiff;
    case AF_FIF_BMP: return ops::ImageFormat::Bmp;
    case AF_FIF_PPMRAW: return ops::ImageFormat::Pnm;
    case AF_FIF_PPM: return ops::ImageFormat::PnmText;
    default:
        fail(Cause::Unsupported, "the format {} is not PNG, JPEG, TIFF, BMP, PPM or PPMRAW",
             static_cast<int>(format));
    }
}

Array to_bytes(const Array& image) {
    ops::require_real(image);
    if (image.type() == DType::U8 || image.is_empty()) return image;
    Array values = ops::cast(image, DType::F32);
    const bool may_be_fractions = is_floating(image.type()) || image.type() == DType::B8;
    const double highest = plan::first_real(ops::greatest(values, {0, 1, 2, 3}));
    if (may_be_fractions && highest <= 1) values = ops::multiply(values, ops::like(values, 255));
    if (highest >= 256 && highest < 65536) {
        const Array deep = is_floating(image.type()) ? values : image;
        values = ops::cast(ops::divide(deep, ops::like(deep, 257)), DType::F32);
    }
    return ops::nearest_bytes(values);
}

}  // namespace

af_err af_load_image(af_array* out, const char* path, bool is_color) {
    return give(__func__, out, [&] {
        const ops::Reading reading{.turns_upright = true, .prefers_grey = !is_color};
        return stored(with_channels(
            ops::load_image(active_device(), &required(path, "the path"), reading), is_color));
    });
}

af_err af_save_image(const char* path, af_array image) {
    return guard(__func__,
                 [&] { ops::save_image(&required(path, "the path"), to_bytes(get(image))); });
}

af_err af_load_image_native(af_array* out, const char* path) {
    return give(__func__, out, [&] {
        return stored(ops::load_image(active_device(), &required(path, "the path"), {}));
    });
}

af_err af_save_image_native(const char* path, af_array image) {
    return guard(__func__, [&] { ops::save_image(&required(path, "the path"), get(image)); });
}

af_err af_save_image_memory(void** out, af_array image, af_image_format format) {
    return give(__func__, out, [&] {
        return files_in_memory.add(ops::encode_image(to_bytes(get(image)), to_format(format)));
    });
}

af_err af_load_image_memory(af_array* out, const void* file) {
    return give(__func__, out, [&] {
        return stored(
            ops::cast(ops::decode_image(active_device(), files_in_memory[file], {}), DType::F32));
    });
}

af_err af_delete_image_memory(void* file) {
    return guard(__func__, [&] { files_in_memory.release(file); });
}

af_err flashover_decode_image(af_array* out, const void* bytes, size_t size) {
    return give(__func__, out, [&] {
        const std::string_view file(&required(static_cast<const char*>(bytes), "the file"), size);
        return stored(ops::decode_image(active_device(), file, {}));
    });
}

af_err flashover_encode_image(void** bytes, size_t* size, af_array image, af_image_format format) {
    return give(__func__, bytes, [&] {
        size_t& length = required(size);
        const std::string file = ops::encode_image(get(image), to_format(format));
        auto* copy = static_cast<char*>(std::malloc(file.size()));
        if (copy == nullptr) throw std::bad_alloc();
        length = file.copy(copy, file.size());
        return copy;
    });
}

af_err af_is_image_io_available(bool* out) {
    return give(__func__, out, [] { return true; });
}
