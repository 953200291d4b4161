// Each colour map is a path through Oklab, a space in which equal steps look equal.
#include "colors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace flashover::graphics {
namespace {

struct Shade {
    double lightness, chroma, hue;  // the hue is in degrees
};

Point linear_rgb(Shade shade) {
    const double angle = shade.hue * std::numbers::pi / 180;
    const double a = shade.chroma * std::cos(angle), b = shade.chroma * std::sin(angle);
    const double l = std::pow(shade.lightness + 0.39634 * a + 0.21580 * b, 3);
    const double m = std::pow(shade.lightness - 0.10556 * a - 0.06385 * b, 3);
    const double s = std::pow(shade.lightness - 0.08948 * a - 1.29149 * b, 3);
    return {4.07674 * l - 3.30771 * m + 0.23097 * s, -1.26844 * l + 2.60976 * m - 0.34132 * s,
            -0.00420 * l - 0.70342 * m + 1.70762 * s};
}

/// A shade that sRGB lacks gives up chroma, and keeps its lightness.
Color to_color(Shade shade) {
    const auto is_lacking = [](double light) { return light < 0 || light > 1; };
    while (shade.chroma > 1e-3 && std::ranges::any_of(linear_rgb(shade), is_lacking))
        shade.chroma *= 0.99;
    Color color = 0;
    for (const double light : linear_rgb(shade)) {
        const double level =
            light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
        color = color << 8 | std::lround(255 * std::clamp(level, 0.0, 1.0));
    }
    return color;
}

/// The shades that each map passes through, at even steps.
std::vector<Shade> path_of(ColorMap map) {
    switch (map) {
    case ColorMap::Spectrum:
        return {{0.2, 0.1, 305},   {0.5, 0.15, 262}, {0.74, 0.1, 200}, {0.82, 0.16, 140},
                {0.88, 0.15, 100}, {0.7, 0.16, 48},  {0.45, 0.18, 27}};
    case ColorMap::Colors:
        return {{0.63, 0.19, 28}, {0.88, 0.15, 100}, {0.76, 0.16, 148},
                {0.72, 0.1, 215}, {0.52, 0.17, 268}, {0.65, 0.24, 328}};
    case ColorMap::Red: return {{0, 0, 28}, {0.55, 0.21, 28}, {0.97, 0.02, 35}};
    case ColorMap::Mood: return {{0.2, 0.06, 230}, {0.55, 0.17, 300}, {0.92, 0.07, 400}};
    case ColorMap::Heat: return {{0, 0, 25}, {0.5, 0.17, 29}, {0.8, 0.15, 72}, {1, 0.02, 110}};
    case ColorMap::Blue: return {{0, 0, 265}, {0.5, 0.19, 258}, {0.97, 0.02, 225}};
    case ColorMap::Inferno:
        return {{0.05, 0.02, 275}, {0.36, 0.16, 325}, {0.67, 0.19, 400}, {0.98, 0.12, 470}};
    case ColorMap::Magma:
        return {{0.05, 0.02, 270}, {0.36, 0.17, 305}, {0.67, 0.19, 378}, {0.98, 0.07, 465}};
    case ColorMap::Plasma: return {{0.3, 0.18, 268}, {0.62, 0.19, 368}, {0.94, 0.16, 470}};
    default: return {{0.28, 0.12, 318}, {0.6, 0.1, 195}, {0.92, 0.19, 102}};
    }
}

std::array<Color, 256> compute(ColorMap map) {
    std::array<Color, 256> colors{};
    const std::vector<Shade> path = path_of(map);
    for (Color level = 0; level < 256; ++level) {
        const double along = level / 255.0 * static_cast<double>(path.size() - 1);
        const size_t step = std::min<size_t>(along, path.size() - 2);
        const auto mix = [&](double Shade::*part) {
            return std::lerp(path[step].*part, path[step + 1].*part,
                             along - static_cast<double>(step));
        };
        colors[level] =
            map == ColorMap::Grey
                ? level * 0x10101
                : to_color({mix(&Shade::lightness), mix(&Shade::chroma), mix(&Shade::hue)});
    }
    return colors;
}

}  // namespace

const std::array<Color, 256>& colors_of(ColorMap map) {
    static std::array<std::array<Color, 256>, color_map_count> known{};
    auto& colors = known[static_cast<int>(map)];
    if (colors.back() == 0) colors = compute(map);
    return colors;
}

Color series_color(size_t number) {
    constexpr double golden_angle = 137.5;  // keeps any number of hues apart
    return to_color(
        {number % 2 == 0 ? 0.54 : 0.68, 0.17, 255 + golden_angle * static_cast<double>(number)});
}

}  // namespace flashover::graphics
