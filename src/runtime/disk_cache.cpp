// An entry is a checksum, its whole key and the binary, so neither damage nor a clash of names
// can make us run the wrong code.
#include "runtime/disk_cache.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "runtime/trace.hpp"

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <mutex>
#include <vector>

namespace flashover::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* directory_variable = "AF_JIT_KERNEL_CACHE_DIRECTORY";
constexpr const char* extension = ".flashover-kernel";
constexpr uintmax_t most_bytes = uintmax_t{256} << 20;

std::string default_directory() {
    if (std::string named = environment(directory_variable); !named.empty()) return named;
    if (const std::string cache = environment("XDG_CACHE_HOME"); !cache.empty())
        return cache + "/flashover";
    const std::string home = environment("HOME");
    return home.empty() ? "" : home + "/.cache/flashover";
}

struct Setting {
    std::mutex mutex;
    std::string directory = default_directory();
};

Setting& setting() {
    static auto* const only = new Setting;
    return *only;
}

/// The cache holds code that we run, so nobody else may be able to write there.
bool is_private(const fs::path& directory) {
    struct stat status {};
    return stat(directory.c_str(), &status) == 0 && status.st_uid == geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::string file_name(const std::string& key) {
    return fmt::format("{:016x}{}", std::hash<std::string>()(key), extension);
}

std::string heading(const std::string& key, std::string_view binary) {
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(binary.data()), binary.size());
    return fmt::format("{:08x}{}\n", checksum, key);
}

void drop_oldest(const fs::path& directory) {
    std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
        if (entry.path().extension() == extension)
            entries.emplace_back(entry.last_write_time(), entry.file_size(), entry.path());
    }
    std::ranges::sort(entries, std::greater());
    uintmax_t kept = 0;
    for (const auto& [time, bytes, path] : entries) {
        kept += bytes;
        if (kept > most_bytes) fs::remove(path);
    }
}

}  // namespace

std::string cache_directory() {
    const std::lock_guard lock(setting().mutex);
    return setting().directory;
}

void set_cache_directory(const std::string& path, bool overrides) {
    const std::lock_guard lock(setting().mutex);
    if (overrides || environment(directory_variable).empty()) setting().directory = path;
}

std::optional<std::string> read_cached(const std::string& key) try {
    const fs::path directory = cache_directory(), path = directory / file_name(key);
    if (!is_private(directory) || !fs::exists(path)) return std::nullopt;
    const std::string entry = read_file(path);
    std::string binary = entry.substr(std::min(entry.size(), heading(key, "").size()));
    if (!entry.starts_with(heading(key, binary))) return std::nullopt;
    return binary;
} catch (const std::runtime_error&) {
    return std::nullopt;
}

void write_cached(const std::string& key, const std::string& binary) try {
    const fs::path directory = cache_directory();
    if (fs::create_directories(directory)) fs::permissions(directory, fs::perms::owner_all);
    if (!is_private(directory)) return;
    replace_file(directory / file_name(key), heading(key, binary) + binary);
    // Listing the directory is slow, so only about one write in 256 does it.
    if (file_name(key).starts_with("00")) drop_oldest(directory);
} catch (const std::runtime_error&) {
    return;
}

}  // namespace flashover::runtime
