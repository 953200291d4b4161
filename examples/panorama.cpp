// Joins two overlapping photographs.
// Usage: panorama OUTPUT.png [FIRST [SECOND]]
// Given one photograph, it joins two different views of it. Given none, it draws one.
#include <arrayfire.h>

#include <cstdio>
#include <utility>

using namespace af;

namespace {

/// Coloured clouds, with detail at several sizes.
array draw_picture() {
    array picture = constant(128, 480, 800, 3);
    for (const int size : {64, 16, 6}) {
        const array noise = randn(480 / size + 1, 800 / size + 1, size > 16 ? 3 : 1);
        picture += 30 * resize(noise, 480, 800, AF_INTERP_BILINEAR);
    }
    return clamp(picture, 0.0, 255.0);
}

/// Matrices multiply a row (i, j, 1), where i counts rows and j columns.
array shift_by(float down, float right) {
    const float entries[] = {1, 0, down, 0, 1, right, 0, 0, 1};
    return array(3, 3, entries);
}

/// The left of a picture, and its right as a tilted camera would see it.
std::pair<array, array> two_views(const array& picture) {
    const float height = picture.dims(0), width = picture.dims(1);
    const float tilt[] = {0.8F,         0.1F, 0.05F * height, -0.1F, 0.8F,
                          0.4F * width, 0,    -0.1F / width,  1};
    return {picture.cols(0, 0.65 * width),
            transform(picture, array(3, 3, tilt), 0.9 * height, 0.6 * width, AF_INTERP_BILINEAR)};
}

/// The matrix that takes the pixels of `from` to those of `to`, or nothing.
array align(const array& from, const array& to) {
    features own, other;
    array descriptors, other_descriptors, nearest, distances, matrix;
    sift(own, descriptors, rgb2gray(from));
    sift(other, other_descriptors, rgb2gray(to));
    if (other.getNumFeatures() < 2 || own.getNumFeatures() == 0) return {};

    // A match counts only if it is clearly better than the runner-up.
    nearestNeighbour(nearest, distances, descriptors, other_descriptors, 0, 2);
    const array clear = where(distances.row(0) < 0.6 * distances.row(1));
    const array partner = flat(nearest.row(0))(clear);
    int inliers = 0;
    homography(matrix, inliers, own.getY()(clear), own.getX()(clear), other.getY()(partner),
               other.getX()(partner));
    std::printf("%zu and %zu features gave %lld matches, of which %d agree.\n",
                own.getNumFeatures(), other.getNumFeatures(), clear.elements(), inliers);
    return inliers >= 12 ? matrix : array();
}

/// Each pixel's distance from the nearest edge, by which the pictures fade into each other.
array weights(const array& picture) {
    const dim4 size(picture.dims(0), picture.dims(1));
    const array i = range(size, 0), j = range(size, 1);
    return min(min(i + 1, size[0] - i), min(j + 1, size[1] - j));
}

array join_pictures(const array& first, const array& second, const array& second_to_first) {
    const float height = first.dims(0), width = first.dims(1);
    // The first side that it takes lies along j.
    const array corners = transformCoordinates(second_to_first, second.dims(1), second.dims(0));
    // A steep view stretches a long way, so the canvas stops at twice the first picture each side.
    auto bounds = [&](int axis, float length) {
        const array reach = clamp(corners.col(axis), -2 * length, 3 * length);
        return std::pair(std::min(min<float>(floor(reach)), 0.0F),
                         std::max(max<float>(reach), length));
    };
    const auto [top, bottom] = bounds(0, height);
    const auto [left, right] = bounds(1, width);
    const array to_canvas = shift_by(-top, -left);
    auto place = [rows = bottom - top, columns = right - left](const array& picture,
                                                               const array& matrix) {
        return transform(join(2, picture * weights(picture), weights(picture)), matrix, rows,
                         columns, AF_INTERP_BILINEAR, false);
    };
    const array both = place(first, to_canvas) + place(second, matmul(second_to_first, to_canvas));
    return both.slices(0, 2) / max(both.slice(3), 1e-6);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2 || argc > 4) {
        std::fputs("usage: panorama OUTPUT.png [FIRST [SECOND]]\n", stderr);
        return 2;
    }
    auto load = [&](int which) -> array { return loadImage(argv[which], true).slices(0, 2); };
    const auto [first, second] =
        argc == 4 ? std::pair(load(2), load(3)) : two_views(argc == 3 ? load(2) : draw_picture());
    const array matrix = align(second, first);
    if (matrix.isempty()) {
        std::fputs("The pictures have too little in common.\n", stderr);
        return 1;
    }
    const array panorama = join_pictures(first, second, matrix);
    saveImage(argv[1], panorama);
    std::printf("Wrote %s: %lld x %lld pixels\n", argv[1], panorama.dims(1), panorama.dims(0));
    return 0;
} catch (const af::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
