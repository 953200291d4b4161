#include "ops/image/files.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "ops/image/codecs.hpp"
#include "ops/shape/shape.hpp"
#include "plan/host.hpp"

#include <algorithm>

namespace flashover::ops {
namespace {

Pixels decode(const std::string& file) {
    if (file.starts_with("\x89PNG")) return decode_png(file);
    if (file.starts_with("\xff\xd8")) return decode_jpeg(file);
    fail(Cause::Unsupported, "it is neither a PNG nor a JPEG file");
}

std::string encode(const std::filesystem::path& path, const Array& image) {
    std::string ending = path.extension().string();
    std::ranges::transform(ending, ending.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    if (ending != ".png" && ending != ".jpg" && ending != ".jpeg")
        fail(Cause::Unsupported, "its name does not end in .png, .jpg or .jpeg");
    const int64_t rows = image.extent(0), columns = image.extent(1), channels = image.extent(2);
    if (image.is_empty() || (channels != 1 && channels != 3 && channels != 4) ||
        rows * columns * channels != image.elements())
        fail(Cause::Size, "the shape {} is not one image with 1, 3 or 4 channels",
             to_string(image.shape()));
    Pixels pixels{columns, rows, static_cast<int>(channels)};
    pixels.allocate();
    plan::to_host(permute(reshape(image, {rows, columns, channels}), {2, 1, 0}), pixels.row(0));
    return ending == ".png" ? encode_png(pixels) : encode_jpeg(pixels);
}

template <typename Action>
auto naming_file(const char* verb, const std::string& path, Action action) {
    try {
        return action();
    } catch (const Error& error) {
        fail(error.cause(), "cannot {} '{}': {}", verb, path, error.what());
    }
}

}  // namespace

Array load_image(runtime::Device& device, const std::string& path) {
    const std::string file = read_file(path);
    const Pixels pixels = naming_file("load", path, [&] { return decode(file); });
    return permute(plan::from_host(device, pixels.type,
                                   {pixels.channels, pixels.width, pixels.height}, pixels.row(0)),
                   {2, 1, 0});
}

void save_image(const std::string& path, const Array& image) {
    replace_file(path, naming_file("save", path, [&] { return encode(path, image); }));
}

}  // namespace flashover::ops
