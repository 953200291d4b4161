// Flashover's side of imaging.py, which starts it as: imaging u8|f32 WIDTH HEIGHT MILLISECONDS
// Standard input has three planes of f32, and then one name a line. Each gets a line with its
// median time. Results are cast to the image's type wherever OpenCV keeps that.
#include <flashover.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <map>

using namespace af;

namespace {

using Run = std::function<void()>;
using Runs = std::map<std::string, Run>;

array tilt() {
    return array(dim4(3, 3), {0.9F, 0.1F, 5.0F, -0.05F, 1.1F, 9.0F, 2e-5F, 1e-5F, 1.0F});
}

Runs color_runs(const array& rgb, const array& gray) {
    const dtype type = rgb.type();
    auto in_fractions = [=](array (*convert)(const array&)) {
        return [=] { eval(type == u8 ? (convert(rgb * (1 / 255.F)) * 255).as(u8) : convert(rgb)); };
    };
    return {
        {"rgb2gray", [=] { eval(rgb2gray(rgb).as(type)); }},
        {"gray2rgb", [=] { eval(gray2rgb(gray).copy()); }},
        {"rgb2hsv", in_fractions(rgb2hsv)},
        {"hsv2rgb", in_fractions(hsv2rgb)},
        {"rgb2ycbcr", [=] { eval(rgb2ycbcr(type == u8 ? rgb * (1 / 255.F) : rgb).as(type)); }},
        {"ycbcr2rgb", [=] { eval(type == u8 ? (ycbcr2rgb(rgb) * 255).as(u8) : ycbcr2rgb(rgb)); }},
    };
}

Runs filter_runs(const array& rgb, const array& gray) {
    const dtype type = rgb.type();
    const array across = range(dim4(15, 15)) - 7, down = across.T();
    const array disc = eval(across * across + down * down <= 49), bell = gaussianKernel(7, 1);
    return {
        {"gaussian_7", [=] { eval(convolve(bell, bell, gray)); }},
        {"dog", [=] { eval(dog(gray, 2, 4).as(type == u8 ? s16 : type)); }},
        {"sobel",
         [=] {
             array dx, dy;
             sobel(dx, dy, gray);
             if (type == u8) dx = dx.as(s16), dy = dy.as(s16);
             eval(dx, dy);
         }},
        {"erode_3", [=] { eval(minfilt(gray, 3, 3)); }},
        {"dilate_7", [=] { eval(maxfilt(gray, 7, 7)); }},
        {"dilate_31", [=] { eval(maxfilt(gray, 31, 31)); }},
        {"dilate_disc_15", [=] { eval(dilate(gray, disc)); }},
        {"median_3", [=] { eval(medfilt(gray, 3, 3)); }},
        {"median_5", [=] { eval(medfilt(gray, 5, 5)); }},
        {"median_15", [=] { eval(medfilt(gray, 15, 15)); }},
        {"median_51", [=] { eval(medfilt(gray, 51, 51)); }},
        {"bilateral_7", [=] { eval(bilateral(gray, 2, type == u8 ? 25.5F : 0.1F).as(type)); }},
        {"mean_shift", [=] { eval(meanShift(rgb, 2, 25, 5, true)); }},
        {"diffusion", [=] { eval(anisotropicDiffusion(rgb, 0.1F, 1, 3).as(type)); }},
    };
}

Runs geometry_runs(const array& /*rgb*/, const array& gray) {
    auto resized = [=](dim_t fifths, interpType method) {
        return [=] {
            eval(resize(gray, gray.dims(0) * fifths / 5, gray.dims(1) * fifths / 5, method));
        };
    };
    auto turned = [=](interpType method) {
        return [=] { eval(rotate(gray, 0.3F, true, method)); };
    };
    return {
        {"resize_nearest", resized(7, AF_INTERP_NEAREST)},
        {"shrink_linear", resized(3, AF_INTERP_BILINEAR)},
        {"enlarge_linear", resized(7, AF_INTERP_BILINEAR)},
        {"enlarge_cubic", resized(7, AF_INTERP_BICUBIC)},
        {"translate", [=] { eval(translate(gray, 10.5, -7.25, 0, 0, AF_INTERP_BILINEAR)); }},
        {"rotate_nearest", turned(AF_INTERP_NEAREST)},
        {"rotate_linear", turned(AF_INTERP_BILINEAR)},
        {"rotate_cubic", turned(AF_INTERP_BICUBIC)},
        {"perspective",
         [=, matrix = tilt()] { eval(transform(gray, matrix, 0, 0, AF_INTERP_BILINEAR)); }},
    };
}

Runs analysis_runs(const array& /*rgb*/, const array& gray) {
    const array mask = eval(gray > 127);
    return {
        {"summed_areas", [=] { eval(sat(gray)); }},
        {"moments", [=] { eval(moments(gray)); }},
        {"histogram", [=] { eval(histogram(gray, 256, 0, gray.type() == u8 ? 256 : 1)); }},
        {"equalize", [=] { eval(histEqual(gray, histogram(gray, 256, 0, 256))); }},
        {"canny", [=] { eval(canny(gray, AF_CANNY_THRESHOLD_MANUAL, 0.2F, 0.5F)); }},
        {"regions", [=] { eval(regions(mask, AF_CONNECTIVITY_8, s32)); }},
    };
}

/// Every other match is a stray.
Run homography_run(dim_t width, dim_t height) {
    const array count = range(dim4(width), 0, s32), before = count - 1, is_stray = count % 2 == 1;
    const array x = eval((count * 7919 % width).as(f32)),
                y = eval((count * count % height).as(f32));
    const array moved = matmul(join(1, x, y, constant(1, width)), tilt());
    const array to_x = eval(select(is_stray, y(before), moved.col(0) / moved.col(2))),
                to_y = eval(select(is_stray, x(before), moved.col(1) / moved.col(2)));
    return [=] {
        array matrix;
        int inliers = 0;
        homography(matrix, inliers, x, y, to_x, to_y);
    };
}

Runs vision_runs(const array& /*rgb*/, const array& gray) {
    const bool is_bytes = gray.type() == u8;
    const dim_t width = gray.dims(0), length = is_bytes ? 32 : 128;
    const array both = moddims(flat(gray)(seq(2.0 * width * length)), length, width, 2);
    const array queries = eval(both.slice(0).copy()), points = eval(both.slice(1).copy());
    auto matched = [=](int side, matchType type) {
        return [=, pattern = eval(gray(seq(side), seq(side)).copy())] {
            eval(matchTemplate(gray, pattern, type));
        };
    };
    auto finish = [](const features& found, const array& descriptors = {}) {
        array x = found.getX(), y = found.getY(), score = found.getScore();
        eval(x, y, score);
        descriptors.eval();
    };
    auto described = [=](const auto& describe) {
        return [=] {
            features found;
            array descriptors;
            describe(found, descriptors);
            finish(found, descriptors);
        };
    };
    return {
        {"template_ssd_16", matched(16, AF_SSD)},
        {"template_zncc_16", matched(16, AF_ZNCC)},
        {"template_zncc_64", matched(64, AF_ZNCC)},
        {"harris", [=] { finish(harris(gray, 500, 0, 0, 3)); }},
        {"nearest",
         [=] {
             array places, distances;
             nearestNeighbour(places, distances, queries, points, 0, 1, is_bytes ? AF_SHD : AF_SSD);
             eval(places, distances);
         }},
        {"fast", [=] { finish(fast(gray, 40)); }},
        {"orb", described([=](features& found, array& to) {
             orb(found, to, gray, 20, 400, 1.5, 4, true);
         })},
        {"sift", described([=](features& found, array& to) { sift(found, to, gray); })},
        {"homography", homography_run(width, gray.dims(1))},
    };
}

Runs file_runs(const array& rgb, const array& /*gray*/) {
    const array upright = eval(reorder(rgb, 1, 0, 2).copy());
    Runs runs;
    for (const auto& [ending, format] : {std::pair{"png", AF_FIF_PNG}, {"jpeg", AF_FIF_JPEG}}) {
        auto save = [=, format = format] { return encodeImage(upright, format); };
        runs[std::string("save_") + ending] = save;
        runs[std::string("load_") + ending] = [=, file = std::string()]() mutable {
            if (file.empty()) file = save();
            eval(decodeImage(file.data(), file.size()));
        };
    }
    return runs;
}

Runs make_runs(const array& rgb) {
    const array gray = eval(rgb.slice(0).copy());
    Runs runs;
    for (auto subject :
         {color_runs, filter_runs, geometry_runs, analysis_runs, vision_runs, file_runs})
        runs.merge(subject(rgb, gray));
    return runs;
}

double median_milliseconds(const Run& run, double budget) {
    using Clock = std::chrono::steady_clock;
    run();
    af::sync();
    std::vector<double> times;
    for (double spent = 0; spent < budget; spent += times.back()) {
        const Clock::time_point start = Clock::now();
        run();
        af::sync();
        times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 5) throw std::invalid_argument("run this through imaging.py");
    const dim4 dims(std::stoi(argv[2]), std::stoi(argv[3]), 3);
    std::vector<float> pixels(dims.elements());
    std::cin.read(reinterpret_cast<char*>(pixels.data()), std::ssize(pixels) * 4);
    const auto runs = make_runs(eval(array(dims, pixels.data()).as(argv[1][0] == 'u' ? u8 : f32)));
    for (std::string name; std::getline(std::cin, name);)
        std::cout << median_milliseconds(runs.at(name), std::stod(argv[4])) << '\n' << std::flush;
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
