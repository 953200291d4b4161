#include "canvas.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace flashover::graphics {
namespace {

/// In bytes, or zero if `text` does not start with a character.
size_t character_length(std::string_view text) {
    const auto first = static_cast<uint8_t>(text[0]);
    const size_t length = std::countl_one(first);
    if (length == 0) return 1;
    if (length == 1 || length > std::min<size_t>(4, text.size())) return 0;
    uint32_t code = first & 0xffU >> length;
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xc0) != 0x80) return 0;
        code = code << 6 | (next & 0x3f);
    }
    const bool is_reserved = (code >= 0xd800 && code < 0xe000) ||
                             (code >= 0xfdd0 && code < 0xfdf0) || (code & 0xfffe) == 0xfffe;
    const uint32_t lowest = std::array{0x80U, 0x800U, 0x10000U}[length - 2];
    return code < lowest || code > 0x10ffff || is_reserved ? 0 : length;
}

}  // namespace

std::string printable(const std::string& text) {
    constexpr size_t wider_than_any_screen = 4000;
    std::string result;
    for (size_t at = 0; at < std::min(text.size(), wider_than_any_screen);) {
        const size_t length = character_length(std::string_view(text).substr(at));
        const bool is_control = static_cast<uint8_t>(text[at]) < ' ';
        result += length == 0 ? "\uFFFD" : is_control ? " " : text.substr(at, length);
        at += std::max<size_t>(length, 1);
    }
    return result;
}

Canvas::Canvas(int64_t width, int64_t height) {
    if (std::max(width, height) > 32767)
        fail(Cause::Size, "{} by {} pixels is too large to draw: a side may have 32767", width,
             height);
    cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    context_.reset(cairo_create(surface), cairo_destroy);
    cairo_surface_destroy(surface);
    check();
}

uint32_t* Canvas::pixels() const {
    cairo_surface_flush(surface());
    return reinterpret_cast<uint32_t*>(cairo_image_surface_get_data(surface()));
}

void Canvas::set_color(Color color) const {
    cairo_set_source_rgb(*this, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0,
                         (color & 255) / 255.0);
}

void Canvas::add_line(Spot from, Spot to) const {
    cairo_move_to(*this, from.x, from.y);
    cairo_line_to(*this, to.x, to.y);
}

double Canvas::width_of(const std::string& text) const {
    cairo_text_extents_t extents{};
    cairo_set_font_size(*this, text_size);
    cairo_text_extents(*this, printable(text).c_str(), &extents);
    return extents.x_advance;
}

void Canvas::write(const std::string& text, Spot anchor, Spot side, double size,
                   bool is_upwards) const {
    if (text.empty()) return;
    const double width = width_of(text) * size / text_size, capital_height = 0.73 * size;
    cairo_save(*this);
    cairo_translate(*this, std::round(anchor.x), std::round(anchor.y));
    if (is_upwards) {
        cairo_rotate(*this, -std::numbers::pi / 2);
        side = {-side.y, side.x};
    }
    cairo_set_font_size(*this, size);
    set_color(ink);
    cairo_move_to(*this, (side.x - 1) * width / 2, std::round((side.y + 1) * capital_height / 2));
    cairo_show_text(*this, printable(text).c_str());
    cairo_new_path(*this);
    cairo_restore(*this);
}

void Canvas::check() const {
    if (const cairo_status_t status = cairo_status(*this); status != CAIRO_STATUS_SUCCESS)
        fail(status == CAIRO_STATUS_NO_MEMORY ? Cause::Memory : Cause::NoGraphics,
             "Cairo could not draw: {}", cairo_status_to_string(status));
}

}  // namespace flashover::graphics
