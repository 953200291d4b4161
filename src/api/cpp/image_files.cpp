#include "api/cpp/wrap.hpp"

#include <af/device.h>
#include <af/image.h>
#include <flashover/images.h>
#include <memory>

namespace af {

using namespace wrapping;

array loadImage(const char* path, bool is_color) { return call(af_load_image, path, is_color); }
void saveImage(const char* path, const array& image) { check(af_save_image(path, image.get())); }
bool isImageIOAvailable() { return call(af_is_image_io_available); }

array loadImageNative(const char* path) { return call(af_load_image_native, path); }
void saveImageNative(const char* path, const array& image) {
    check(af_save_image_native(path, image.get()));
}

void* saveImageMem(const array& image, imageFormat format) {
    void* file = nullptr;
    check(af_save_image_memory(&file, image.get(), format));
    return file;
}
array loadImageMem(const void* file) { return call(af_load_image_memory, file); }
void deleteImageMem(void* file) { check(af_delete_image_memory(file)); }

array decodeImage(const void* bytes, size_t size) {
    return call(flashover_decode_image, bytes, size);
}

std::string encodeImage(const array& image, imageFormat format) {
    void* bytes = nullptr;
    size_t size = 0;
    check(flashover_encode_image(&bytes, &size, image.get(), format));
    const std::unique_ptr<void, af_err (*)(void*)> owner(bytes, af_free_host);
    return {static_cast<const char*>(bytes), size};
}

}  // namespace af
