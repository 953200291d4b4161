// Compares Flashover with direct calls of the CPU's libraries, at the benchmark's sizes. Each side
// keeps its input and makes a result. Prints TSV: job, our ms, the library's ms, and their ratio.
#include "side_by_side.hpp"
#include "workload.hpp"

#include <cblas.h>
#include <fftw3.h>
#include <lapacke.h>

namespace {

void compare(const char* job, const Run& ours, const Run& theirs) {
    print_times(job, side_by_side(2, ours, theirs));
}

template <typename Element>
std::vector<Element> on_host(const af::array& x) {
    std::vector<Element> elements(x.elements());
    x.host(elements.data());
    return elements;
}

void compare_products(int side) {
    const af::array a = noise(af::dim4(side, side)), b = noise(a.dims());
    std::vector<float> left = on_host<float>(a), right = on_host<float>(b), product(left.size());
    compare(
        "matmul", [&] { matmul(a, b).eval(); },
        [&] {
            cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, left.data(),
                        side, right.data(), side, 0, product.data(), side);
        });
}

void compare_factors(int side) {
    const af::array a = noise(af::dim4(side, side));
    std::vector<float> matrix = on_host<float>(a), factors;
    std::vector<int> swaps(side);
    compare(
        "lu",
        [&] {
            af::array packed = a, pivots;
            luInPlace(pivots, packed);
            eval(packed, pivots);
        },
        [&] {
            factors = matrix;
            LAPACKE_sgetrf_work(LAPACK_COL_MAJOR, side, side, factors.data(), side, swaps.data());
        });
}

/// FFTW gets its best plan, which takes seconds to find.
void compare_transforms(int side) {
    const af::array x = noise(af::dim4(side, side), c32);
    fftwf_complex *signal = fftwf_alloc_complex(x.elements()),
                  *spectrum = fftwf_alloc_complex(x.elements());
    fftwf_init_threads();
    fftwf_plan_with_nthreads(af::getThreadCount());
    fftwf_plan plan = fftwf_plan_dft_2d(side, side, signal, spectrum, FFTW_FORWARD, FFTW_MEASURE);
    fftwf_plan_with_nthreads(1);
    x.host(signal);
    compare(
        "fft2", [&] { fft2(x).eval(); }, [&] { fftwf_execute(plan); });
    fftwf_destroy_plan(plan);
    fftwf_free(signal);
    fftwf_free(spectrum);
}

}  // namespace

int main() try {
    af::setBackend(AF_BACKEND_CPU);
    compare_products(1024);
    compare_factors(1024);
    compare_transforms(2048);
    return 0;
} catch (const af::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
