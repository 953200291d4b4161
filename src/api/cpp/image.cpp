#include "api/cpp/wrap.hpp"

#include <af/arith.h>
#include <af/image.h>

namespace af {

using namespace wrapping;

array gaussianKernel(int rows, int columns, double row_sigma, double column_sigma) {
    return call(af_gaussian_kernel, rows, columns, row_sigma, column_sigma);
}
void sobel(array& dx, array& dy, const array& image, unsigned size) {
    call_for_two(af_sobel_operator, dx, dy, image, size);
}
void grad(array& dx, array& dy, const array& image) { call_for_two(af_gradient, dx, dy, image); }

array sobel(const array& image, unsigned size, bool is_fast) {
    array dx, dy;
    sobel(dx, dy, image, size);
    return is_fast ? abs(dx) + abs(dy) : hypot(dx, dy);
}

}  // namespace af
