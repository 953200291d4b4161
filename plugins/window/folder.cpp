#include "base/error.hpp"
#include "screen.hpp"

#include <charconv>
#include <filesystem>

namespace flashover::graphics {
namespace {

/// Nobody can close such a window, and a loop that waits for that must not fill the disk.
int64_t most_frames() {
    const char* setting = std::getenv("FLASHOVER_WINDOW_FRAMES");
    const std::string_view text = setting == nullptr || *setting == '\0' ? "100" : setting;
    int64_t count = 0;
    if (std::from_chars(text.begin(), text.end(), count).ptr != text.end() || count < 1)
        fail(Cause::Argument, "FLASHOVER_WINDOW_FRAMES is '{}', not a count above zero", text);
    return count;
}

class Folder : public Screen {
public:
    Folder(Size size, const std::string& folder) : size_(size) {
        static int windows = 0;
        std::error_code error;
        folder_ = std::filesystem::absolute(folder, error);
        if (!error) std::filesystem::create_directories(folder_, error);
        if (error) fail(Cause::File, "cannot make the folder '{}': {}", folder, error.message());
        number_ = ++windows;
    }

    Size size() override { return size_; }
    void resize(Size size) override { size_ = size; }
    bool is_closed() override { return frames_ >= most_frames_; }

    void present(const Canvas& frame) override {
        if (is_closed()) return;
        const std::string path = folder_ / fmt::format("window{}-{:06}.png", number_, ++frames_);
        if (cairo_surface_write_to_png(frame.surface(), path.c_str()) != CAIRO_STATUS_SUCCESS)
            fail(Cause::File, "cannot write '{}': {}", path,
                 std::generic_category().message(errno));
    }

private:
    Size size_;
    std::filesystem::path folder_;
    int number_ = 0;
    int64_t frames_ = 0, most_frames_ = most_frames();
};

}  // namespace

std::unique_ptr<Screen> open_in_folder(Size size, const std::string& folder) {
    return std::make_unique<Folder>(size, folder);
}

}  // namespace flashover::graphics
