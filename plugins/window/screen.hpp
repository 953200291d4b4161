// Where finished frames go: a window on the desktop, or numbered files.
#pragma once

#include "canvas.hpp"

namespace flashover::graphics {

struct Size {
    int width = 0, height = 0;

    bool operator==(const Size&) const = default;
};

class Screen {
public:
    virtual ~Screen() = default;

    /// What the user has done since the last call is seen by this one.
    virtual Size size() = 0;
    virtual bool is_closed() = 0;

    virtual void resize(Size size) = 0;
    virtual void present(const Canvas& frame) = 0;

    // These mean nothing to files.
    virtual void move_to(int /*x*/, int /*y*/) {}
    virtual void set_title(const std::string& /*title*/) {}
    virtual void set_visible(bool /*is_visible*/) {}

    /// Whether the user has made it another size than its last frame.
    virtual bool needs_frame() { return false; }
};

std::unique_ptr<Screen> open_on_desktop(Size size, const std::string& title);
std::unique_ptr<Screen> open_in_folder(Size size, const std::string& folder);

}  // namespace flashover::graphics
