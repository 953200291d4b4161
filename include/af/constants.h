/* Numbers that programs often need. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
namespace af {

AFAPI extern const double NaN;
AFAPI extern const double Inf;
AFAPI extern const double Pi;

}  // namespace af
#endif
