#include "api/cpp/wrap.hpp"

#include <af/image.h>

namespace af {

using namespace wrap;

array loadImage(const char* path, bool is_color) { return call(af_load_image, path, is_color); }
void saveImage(const char* path, const array& image) { check(af_save_image(path, image.get())); }
bool isImageIOAvailable() { return call(af_is_image_io_available); }

}  // namespace af
