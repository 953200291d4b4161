#include "base/error.hpp"
#include "screen.hpp"

#include <SDL.h>

namespace flashover::graphics {
namespace {

[[noreturn]] void fail_to_open(const std::string& reason) {
    fail(Cause::NoGraphics,
         "cannot open a window: {}. To get its frames as PNG files instead, set "
         "FLASHOVER_WINDOW_FOLDER to a folder",
         reason);
}

/// SDL counts these, and lets go of the display with the last.
class Video {
public:
    Video() {
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");  // Ctrl-C still ends the program
        SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
        SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
        // SDL would go on to drivers that show nothing, or that take over the console.
        const auto is_set = [](const char* name) { return SDL_getenv(name) != nullptr; };
        if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("SDL_VIDEODRIVER"))
            fail_to_open("there is no display");
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "x11,wayland", SDL_HINT_DEFAULT);
        if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
            fail_to_open(fmt::format("the display does not answer ({})", SDL_GetError()));
        // X11 takes plain pixels, which saves loading an OpenGL driver.
        if (SDL_GetCurrentVideoDriver() == std::string_view("x11"))
            SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }
};

class Desktop : public Screen {
public:
    Desktop(Size size, const std::string& title)
        : window_(SDL_CreateWindow(printable(title).c_str(), SDL_WINDOWPOS_UNDEFINED,
                                   SDL_WINDOWPOS_UNDEFINED, size.width, size.height,
                                   SDL_WINDOW_RESIZABLE)) {
        if (window_ == nullptr) fail_to_open(SDL_GetError());
        SDL_SetWindowData(window_, "flashover", this);
    }
    ~Desktop() override { SDL_DestroyWindow(window_); }

    Size size() override {
        take_events();
        Size size;
        SDL_GetWindowSize(window_, &size.width, &size.height);
        return size;
    }

    bool is_closed() override {
        take_events();
        return is_closed_;
    }

    bool needs_frame() override { return shown_ != Size{} && shown_ != size(); }

    void present(const Canvas& frame) override {
        shown_ = {frame.width(), frame.height()};
        SDL_Surface* to = SDL_GetWindowSurface(window_);
        const std::unique_ptr<SDL_Surface, void (*)(SDL_Surface*)> from(
            SDL_CreateRGBSurfaceWithFormatFrom(frame.pixels(), shown_.width, shown_.height, 32,
                                               4 * shown_.width, SDL_PIXELFORMAT_RGB888),
            SDL_FreeSurface);
        if (to == nullptr || SDL_BlitSurface(from.get(), nullptr, to, nullptr) != 0 ||
            SDL_UpdateWindowSurface(window_) != 0)
            fail(Cause::NoGraphics, "cannot show a frame: {}", SDL_GetError());
    }

    void resize(Size size) override { SDL_SetWindowSize(window_, size.width, size.height); }
    void move_to(int x, int y) override { SDL_SetWindowPosition(window_, x, y); }
    void set_title(const std::string& title) override {
        SDL_SetWindowTitle(window_, printable(title).c_str());
    }
    void set_visible(bool is_visible) override {
        (is_visible ? SDL_ShowWindow : SDL_HideWindow)(window_);
    }

private:
    /// All windows share one queue.
    static void take_events() {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            const bool is_key = event.type == SDL_KEYDOWN;
            if (!is_key && event.type != SDL_WINDOWEVENT) continue;
            SDL_Window* window =
                SDL_GetWindowFromID(is_key ? event.key.windowID : event.window.windowID);
            auto* owner = static_cast<Desktop*>(SDL_GetWindowData(window, "flashover"));
            if (owner == nullptr) continue;
            if (is_key ? event.key.keysym.sym == SDLK_ESCAPE
                       : event.window.event == SDL_WINDOWEVENT_CLOSE)
                owner->is_closed_ = true;
            if (!is_key && event.window.event == SDL_WINDOWEVENT_EXPOSED)
                SDL_UpdateWindowSurface(window);
        }
    }

    Video video_;
    SDL_Window* window_;
    Size shown_;
    bool is_closed_ = false;
};

}  // namespace

std::unique_ptr<Screen> open_on_desktop(Size size, const std::string& title) {
    return std::make_unique<Desktop>(size, title);
}

}  // namespace flashover::graphics
