#include "api/cpp/wrap.hpp"

#include <af/signal.h>
#include <array>

namespace af {
namespace {

using wrapping::call;
using wrapping::check;

/// One over the number of elements in a transform of `lengths`, where 0 stands for the array's own.
double reciprocal_size(const array& x, std::initializer_list<dim_t> lengths) {
    double size = 1;
    for (unsigned axis = 0; dim_t length : lengths) {
        size *= static_cast<double>(length != 0 ? length : x.dims(axis));
        ++axis;
    }
    return 1 / size;
}

}  // namespace

array fftNorm(const array& x, double scale, dim_t length) { return call(af_fft, x, scale, length); }
array fft(const array& x, dim_t length) { return fftNorm(x, 1, length); }
void fftInPlace(array& x, double scale) { check(af_fft_inplace(x.get(), scale)); }
array fft2Norm(const array& x, double scale, dim_t rows, dim_t columns) {
    return call(af_fft2, x, scale, rows, columns);
}
array fft2(const array& x, dim_t rows, dim_t columns) { return fft2Norm(x, 1, rows, columns); }
void fft2InPlace(array& x, double scale) { check(af_fft2_inplace(x.get(), scale)); }
array fft3Norm(const array& x, double scale, dim_t rows, dim_t columns, dim_t slices) {
    return call(af_fft3, x, scale, rows, columns, slices);
}
array fft3(const array& x, dim_t rows, dim_t columns, dim_t slices) {
    return fft3Norm(x, 1, rows, columns, slices);
}
void fft3InPlace(array& x, double scale) { check(af_fft3_inplace(x.get(), scale)); }

array dft(const array& x, double scale, dim4 lengths) {
    if (x.numdims() < 2) return fftNorm(x, scale, lengths[0]);
    if (x.numdims() == 2) return fft2Norm(x, scale, lengths[0], lengths[1]);
    return fft3Norm(x, scale, lengths[0], lengths[1], lengths[2]);
}
// NOLINTNEXTLINE(performance-unnecessary-value-param): the ABI passes it by value
array dft(const array& x, dim4 lengths) { return dft(x, 1, lengths); }
array dft(const array& x) { return dft(x, 1, dim4(0, 0, 0, 0)); }

array ifftNorm(const array& x, double scale, dim_t length) {
    return call(af_ifft, x, scale, length);
}
array ifft(const array& x, dim_t length) {
    return ifftNorm(x, reciprocal_size(x, {length}), length);
}
void ifftInPlace(array& x, double scale) {
    check(af_ifft_inplace(x.get(), scale * reciprocal_size(x, {0})));
}
array ifft2Norm(const array& x, double scale, dim_t rows, dim_t columns) {
    return call(af_ifft2, x, scale, rows, columns);
}
array ifft2(const array& x, dim_t rows, dim_t columns) {
    return ifft2Norm(x, reciprocal_size(x, {rows, columns}), rows, columns);
}
void ifft2InPlace(array& x, double scale) {
    check(af_ifft2_inplace(x.get(), scale * reciprocal_size(x, {0, 0})));
}
array ifft3Norm(const array& x, double scale, dim_t rows, dim_t columns, dim_t slices) {
    return call(af_ifft3, x, scale, rows, columns, slices);
}
array ifft3(const array& x, dim_t rows, dim_t columns, dim_t slices) {
    return ifft3Norm(x, reciprocal_size(x, {rows, columns, slices}), rows, columns, slices);
}
void ifft3InPlace(array& x, double scale) {
    check(af_ifft3_inplace(x.get(), scale * reciprocal_size(x, {0, 0, 0})));
}

array idft(const array& x, double scale, dim4 lengths) {
    if (x.numdims() < 2) return ifftNorm(x, scale, lengths[0]);
    if (x.numdims() == 2) return ifft2Norm(x, scale, lengths[0], lengths[1]);
    return ifft3Norm(x, scale, lengths[0], lengths[1], lengths[2]);
}
// NOLINTNEXTLINE(performance-unnecessary-value-param): the ABI passes it by value
array idft(const array& x, dim4 lengths) { return idft(x, 1, lengths); }
array idft(const array& x) { return idft(x, 1, dim4(0, 0, 0, 0)); }

template <int Rank>
array fftR2C(const array& x, const dim4& lengths, double scale) {
    if (scale == 0) scale = 1;
    if (Rank == 1) return call(af_fft_r2c, x, scale, lengths[0]);
    if (Rank == 2) return call(af_fft2_r2c, x, scale, lengths[0], lengths[1]);
    return call(af_fft3_r2c, x, scale, lengths[0], lengths[1], lengths[2]);
}

template <int Rank>
array fftR2C(const array& x, double scale) {
    return fftR2C<Rank>(x, x.dims(), scale);
}

template <int Rank>
array fftC2R(const array& x, bool is_odd, double scale) {
    if (scale == 0)
        scale = reciprocal_size(
            x, {2 * x.dims(0) - (is_odd ? 1 : 2), Rank > 1 ? 0 : 1, Rank > 2 ? 0 : 1});
    return call(std::array{af_fft_c2r, af_fft2_c2r, af_fft3_c2r}[Rank - 1], x, scale, is_odd);
}

template array fftR2C<1>(const array&, const dim4&, double);
template array fftR2C<1>(const array&, double);
template array fftC2R<1>(const array&, bool, double);
template array fftR2C<2>(const array&, const dim4&, double);
template array fftR2C<2>(const array&, double);
template array fftC2R<2>(const array&, bool, double);
template array fftR2C<3>(const array&, const dim4&, double);
template array fftR2C<3>(const array&, double);
template array fftC2R<3>(const array&, bool, double);

void setFFTPlanCacheSize(size_t plans) { check(af_set_fft_plan_cache_size(plans)); }

}  // namespace af
