// All that libafcpu, libafcuda, libafopencl and libafoneapi do.
#include <dlfcn.h>
#include <flashover/devices.h>

namespace {

[[gnu::constructor]] void prefer_backend() {
    // When dlopen is given a filter, glibc leaves the library behind it out of the table that
    // exceptions are unwound by. Opening that library by its own name adds it.
    dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
    flashover_prefer_backend(PREFERRED);
}

}  // namespace
