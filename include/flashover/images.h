/* Image files as plain bytes, for sockets, databases and archives. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
#include <string>

namespace af {

/// As loadImageNative, from the bytes of a file.
AFAPI array decodeImage(const void* bytes, size_t size);

/// The bytes that saveImageNative would write.
AFAPI std::string encodeImage(const array& image, imageFormat format = AF_FIF_PNG);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err flashover_decode_image(af_array* out, const void* bytes, size_t size);

/* Release `bytes` with af_free_host. */
AFAPI af_err flashover_encode_image(void** bytes, size_t* size, af_array image,
                                    af_image_format format);

AF_END_C
