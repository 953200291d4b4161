/* A 16-bit float on the host: only its bits, with no arithmetic. */
#pragma once

#include <af/defines.h>

typedef struct {
    __extension__ union {
        unsigned short data_;
        struct {
            unsigned short fraction : 10, exponent : 5, sign : 1;
        };
    };
} af_half;

#ifdef __cplusplus
namespace af {

typedef af_half half;

}  // namespace af
#endif
