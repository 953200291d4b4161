// Other libraries' 16-bit floats, which ArrayFire's templates are also exported for. Only their
// names and their size matter here.
#pragma once

#include <af/traits.hpp>

namespace half_float {

class AFAPI half {
public:
    unsigned short bits;
};

}  // namespace half_float

struct AFAPI __half {
    unsigned short bits;
};

template <>
struct af::dtype_traits<half_float::half> : af::dtype_traits<af::half> {};
template <>
struct af::dtype_traits<__half> : af::dtype_traits<af::half> {};
