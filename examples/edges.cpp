// Finds the edges in a photograph.
// Usage: edges OUTPUT.png [IMAGE]   Without an image, it draws one.
#include <arrayfire.h>

#include <chrono>
#include <cstdio>

using namespace af;

namespace {

/// A disc, a ring and a bar, on a noisy slope.
array draw_picture() {
    const dim4 size(480, 640, 3);
    const array y = range(size, 0), x = range(size, 1), channel = range(size, 2);
    array picture = 40 + x / 8 + 6 * randn(size);
    picture = select(hypot(x - 200, y - 200) < 120, 250 - 60 * channel, picture);
    picture = select(abs(hypot(x - 440, y - 260) - 110) < 25, 130 + 60 * channel, picture);
    return select(abs(y - 420 + x / 10) < 14, 10.0, picture);
}

array find_edges(const array& rgb) {
    const array blur = gaussianKernel(5, 1, 1.0);
    const array gray = rgb2gray(rgb);
    // Convolution sees zeros beyond the picture. Dividing by the weight inside hides that edge.
    const array inside = convolve(blur, blur, constant(1, gray.dims()));
    array dx, dy;
    sobel(dx, dy, convolve(blur, blur, gray) / inside);
    return min(hypot(dx, dy) * 1.5, 255.0).as(u8);
}

double milliseconds_to_compute(const array& result) {
    const auto start = std::chrono::steady_clock::now();
    result.eval();
    af::sync();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2 || argc > 3) {
        std::fputs("usage: edges OUTPUT.png [IMAGE]\n", stderr);
        return 2;
    }
    info();
    const array rgb = argc > 2 ? loadImage(argv[2], true).slices(0, 2) : draw_picture();
    rgb.eval();
    const array edges = find_edges(rgb);
    const double first = milliseconds_to_compute(edges),
                 again = milliseconds_to_compute(find_edges(rgb));
    saveImage(argv[1], edges);
    std::printf("Wrote %s: %lld x %lld pixels in %.3f ms (%.1f ms the first time)\n", argv[1],
                rgb.dims(1), rgb.dims(0), again, first);
    return 0;
} catch (const af::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
