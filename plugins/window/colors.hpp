#pragma once

#include "canvas.hpp"
#include "ops/graphics/window.hpp"

namespace flashover::graphics {

const std::array<Color, 256>& colors_of(ColorMap map);

/// For the nth series of a chart.
Color series_color(size_t number);

}  // namespace flashover::graphics
