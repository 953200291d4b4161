// Cuts two overlapping pieces from a photograph, and works out from their corners how far apart
// they are.
// Usage: offset [IMAGE]   Without an image, it draws one.
#include <arrayfire.h>

#include <cstdio>

using namespace af;

namespace {

constexpr int radius = 5, side = 2 * radius + 1;

/// Blobs of every shape, cut from smoothed noise.
array draw_picture() {
    const array blur = gaussianKernel(9, 1, 1.5);
    const array noise = convolve(blur, blur, randn(480, 640));
    return clamp(128 + 60 * round(6 * noise), 0.0, 255.0);
}

struct Corners {
    array x, y;
    array patches;  // a column of the pixels around each
};

Corners find_corners(const array& piece) {
    const features found = fast(piece, 20, 9, true, 0.05F, radius);
    const array x = found.getX().as(s32), y = found.getY().as(s32);
    const dim4 patch(side, side);
    const array around =
        (range(patch, 1, s32) - radius) * piece.dims(0) + range(patch, 0, s32) - radius;
    const array places = flat(around) + (x * piece.dims(0) + y).T();
    return {x, y, moddims(lookup(flat(piece), flat(places)), places.dims())};
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc > 2) {
        std::fputs("usage: offset [IMAGE]\n", stderr);
        return 2;
    }
    const array picture = argc > 1 ? loadImage(argv[1]) : draw_picture();
    const int height = picture.dims(0), width = picture.dims(1), down = height / 7,
              right = width / 5;
    // Each piece gets noise of its own, as two exposures would.
    auto cut = [&](int top, int left) {
        const array piece =
            picture(seq(top, top + height - down - 1), seq(left, left + width - right - 1));
        return piece + 2 * randn(piece.dims());
    };
    const Corners first = find_corners(cut(0, 0)), second = find_corners(cut(down, right));
    if (first.x.isempty() || second.x.elements() < 2) {
        std::fputs("The picture has too few corners.\n", stderr);
        return 1;
    }

    // A match counts only if it is clearly better than the runner-up.
    array nearest, distances;
    nearestNeighbour(nearest, distances, first.patches, second.patches, 0, 2, AF_SSD);
    const array clear = where(distances.row(0) < 0.5 * distances.row(1));
    if (clear.isempty()) {
        std::fputs("No corner has a clear match.\n", stderr);
        return 1;
    }
    const array partner = flat(nearest.row(0))(clear);
    const array dx = first.x(clear) - second.x(partner), dy = first.y(clear) - second.y(partner);
    const float x = median<float>(dx), y = median<float>(dy);
    std::printf("%lld and %lld corners gave %lld matches, of which %u agree.\n", first.x.elements(),
                second.x.elements(), clear.elements(), count<unsigned>(dx == x && dy == y));
    std::printf("Found %g right and %g down; the pieces were cut %d right and %d down.\n", x, y,
                right, down);
    return x == right && y == down ? 0 : 1;
} catch (const af::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
