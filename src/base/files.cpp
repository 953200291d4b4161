#include "base/files.hpp"

#include "base/error.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>
#include <random>

namespace flashover {
namespace {

namespace fs = std::filesystem;

struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

using File = std::unique_ptr<std::FILE, Closer>;

[[noreturn]] void fail_to(const char* action, const fs::path& path, int code) {
    fail(Cause::File, "cannot {} '{}': {}", action, path.string(),
         std::generic_category().message(code));
}

}  // namespace

std::string read_file(const fs::path& path) {
    const File file(std::fopen(path.c_str(), "rbe"));
    if (!file) fail_to("read", path, errno);
    std::string contents;
    std::array<char, 1 << 14> piece{};
    while (const size_t length = std::fread(piece.data(), 1, piece.size(), file.get()))
        contents.append(piece.data(), length);
    if (std::ferror(file.get()) != 0) fail_to("read", path, errno);
    return contents;
}

void replace_file(const fs::path& path, std::string_view contents) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(path, error);  // a link stays a link
    if (error) fail_to("write", path, error.value());
    const fs::file_status before = fs::status(real, error);
    if (fs::exists(before) && !fs::is_regular_file(before))
        fail(Cause::File, "cannot write '{}': it is not a regular file", path.string());
    if (fs::exists(before) && access(real.c_str(), W_OK) != 0) fail_to("write", path, errno);

    const fs::path partial =
        real.parent_path() / fmt::format(".partial-{:08x}", std::random_device()());
    File file(std::fopen(partial.c_str(), "wbxe"));
    if (!file) fail_to("write", path, errno);
    if (fs::exists(before)) fs::permissions(partial, before.permissions(), error);
    const bool written =
        std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size();
    // After a power cut, a new name can be found to have reached the disk before its contents.
    auto is_safe = [&] {
        return !fs::exists(before) ||
               (std::fflush(file.get()) == 0 && fdatasync(fileno(file.get())) == 0);
    };
    if (written && is_safe() && std::fclose(file.release()) == 0 &&
        std::rename(partial.c_str(), real.c_str()) == 0)
        return;
    const int code = errno;
    fs::remove(partial, error);
    fail_to("write", path, code);
}

}  // namespace flashover
