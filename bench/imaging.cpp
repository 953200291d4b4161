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

array disc(int radius) {
    const array across = range(dim4(2 * radius + 1, 2 * radius + 1)) - radius, down = across.T();
    return eval(across * across + down * down <= radius * radius);
}

std::map<std::string, Run> make_runs(const array& rgb) {
    const dtype type = rgb.type();
    const array gray = eval(rgb.slice(0).copy()), round = disc(7);
    const float top = type == u8 ? 255 : 1;
    const dim_t width = rgb.dims(0), height = rgb.dims(1);
    const array tilt(dim4(3, 3), {0.9F, 0.1F, 5.0F, -0.05F, 1.1F, 9.0F, 2e-5F, 1e-5F, 1.0F});
    auto in_fractions = [=](array (*convert)(const array&)) {
        return [=] { eval(type == u8 ? (convert(rgb * (1 / top)) * top).as(u8) : convert(rgb)); };
    };
    auto resized = [=](dim_t fifths, interpType method) {
        return [=] { eval(resize(gray, width * fifths / 5, height * fifths / 5, method)); };
    };
    return {
        {"rgb2gray", [=] { eval(rgb2gray(rgb).as(type)); }},
        {"rgb2hsv", in_fractions(rgb2hsv)},
        {"hsv2rgb", in_fractions(hsv2rgb)},
        {"rgb2ycbcr", [=] { eval(rgb2ycbcr(type == u8 ? rgb * (1 / top) : rgb).as(type)); }},
        {"sobel",
         [=] {
             array down, right;
             sobel(down, right, gray);
             eval(down, right);
         }},
        {"erode_3", [=] { eval(minfilt(gray, 3, 3)); }},
        {"dilate_7", [=] { eval(maxfilt(gray, 7, 7)); }},
        {"dilate_31", [=] { eval(maxfilt(gray, 31, 31)); }},
        {"dilate_disc_15", [=] { eval(dilate(gray, round)); }},
        {"median_3", [=] { eval(medfilt(gray, 3, 3)); }},
        {"median_5", [=] { eval(medfilt(gray, 5, 5)); }},
        {"median_15", [=] { eval(medfilt(gray, 15, 15)); }},
        {"resize_nearest", resized(7, AF_INTERP_NEAREST)},
        {"shrink_linear", resized(3, AF_INTERP_BILINEAR)},
        {"enlarge_linear", resized(7, AF_INTERP_BILINEAR)},
        {"enlarge_cubic", resized(7, AF_INTERP_BICUBIC)},
        {"translate", [=] { eval(translate(gray, 10.5, -7.25, 0, 0, AF_INTERP_BILINEAR)); }},
        {"rotate", [=] { eval(rotate(gray, 0.3F, true, AF_INTERP_BILINEAR)); }},
        {"perspective", [=] { eval(transform(gray, tilt, 0, 0, AF_INTERP_BILINEAR)); }},
        {"bilateral_7", [=] { eval(bilateral(gray, 2, top / 10).as(type)); }},
        {"mean_shift", [=] { eval(meanShift(rgb, 2, 25, 5, true)); }},
        {"canny", [=] { eval(canny(gray, AF_CANNY_THRESHOLD_MANUAL, 0.2F, 0.5F)); }},
        {"equalize", [=] { eval(histEqual(gray, histogram(gray, 256, 0, 256))); }},
        {"summed_areas", [=] { eval(sat(gray)); }},
        {"moments", [=] { eval(moments(gray)); }},
    };
}

double median_milliseconds(const Run& run, double budget) {
    using Clock = std::chrono::steady_clock;
    for (int warming = 0; warming < 2; ++warming) run();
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
