/* A 16-bit float on the host: only its bits, with no arithmetic. */
#pragma once

#include <af/defines.h>

typedef struct {
    unsigned short data_;
} af_half;

#ifdef __cplusplus
namespace af {

typedef af_half half;

}  // namespace af
#endif
