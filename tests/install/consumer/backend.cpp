// Checks that functions, variables and exceptions all reach the library. Prints the number of the
// default backend, and then the numbers of those present, added up.
#include <arrayfire.h>

#include <cstdio>

int main() {
    const af::array x = af::range(af::dim4(3, 2));
    if (af::sum<float>(x(af::span, af::end)) != 3 || af::Pi < 3) return 1;
    try {
        af::eval(x + af::range(4));
    } catch (const af::exception&) {
        std::printf("%d %d\n", af::getActiveBackend(), af::getAvailableBackends());
        return 0;
    }
    return 1;
}
