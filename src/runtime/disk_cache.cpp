// An entry is a checksum, the library's version, its whole key and the binary, so neither damage
// nor a clash of names can make us run the wrong code. It appears by renaming, and needs no lock.
#include "runtime/disk_cache.hpp"

#include "base/error.hpp"
#include "base/layout.hpp"
#include "runtime/trace.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <random>
#include <utility>
#include <vector>

namespace flashover::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* directory_variable = "AF_JIT_KERNEL_CACHE_DIRECTORY";
constexpr const char* extension = ".flashover-kernel";
constexpr int64_t most_bytes = 256 << 20, bytes_between_trims = 16 << 20, block_bytes = 4096;

std::string default_directory() {
    if (std::string named = environment(directory_variable); !named.empty()) return named;
    if (const std::string cache = environment("XDG_CACHE_HOME"); cache.starts_with('/'))
        return cache + "/flashover";
    const std::string home = environment("HOME");
    return home.starts_with('/') ? home + "/.cache/flashover" : "";
}

struct Setting {
    std::mutex mutex;
    std::string directory = default_directory();
};

Setting& setting() {
    static auto* const only = new Setting;
    return *only;
}

/// An open file or folder. Checks apply to what was opened, so nobody can swap it afterwards.
class File {
public:
    explicit File(const std::string& directory)
        : File(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}
    File(const File& folder, const std::string& name, int flags)
        : File(openat(folder.descriptor, name.c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
                      S_IRUSR | S_IWUSR)) {}
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() {
        if (exists()) close(descriptor);
    }

    bool exists() const { return descriptor >= 0; }
    int64_t size() const { return status_.st_size; }

    /// The cache holds code that we run, so nobody else may be able to write it.
    bool is_private() const {
        return exists() && status_.st_uid == geteuid() &&
               (status_.st_mode & (S_IWGRP | S_IWOTH)) == 0;
    }

    bool append(std::string_view text) const {
        // Passing `ulimit -f` would end the process with a signal.
        rlimit limit{};
        getrlimit(RLIMIT_FSIZE, &limit);
        return size() + text.size() <= limit.rlim_cur &&
               write(descriptor, text.data(), text.size()) == std::ssize(text);
    }

    const int descriptor;

private:
    explicit File(int opened) : descriptor(opened) { fstat(descriptor, &status_); }

    struct stat status_ {};
};

std::string file_name(uint64_t number) { return fmt::format("{:016x}{}", number, extension); }

std::string file_name(const std::string& key) {
    const std::hash<std::string_view> hash;
    return file_name(hash(key) ^ hash(FLASHOVER_VERSION));
}

std::string heading(const std::string& key, std::string_view binary) {
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(binary.data()), binary.size());
    return fmt::format("{:08x} {} {}\n", checksum, FLASHOVER_VERSION, key);
}

void make_directories(const fs::path& path) {
    if (mkdir(path.c_str(), S_IRWXU) == 0 || errno != ENOENT || !path.has_relative_path()) return;
    make_directories(path.parent_path());
    mkdir(path.c_str(), S_IRWXU);
}

/// Whether it is time to trim. Listing the folder is slow, so all its writers keep a tally, which
/// gains a byte for each block that they write.
bool add_to_tally(const File& folder, int64_t bytes) {
    const File tally(folder, "flashover-tally", O_WRONLY | O_CREAT | O_APPEND);
    const int64_t blocks = divide_up(bytes, block_bytes);
    if (tally.size() + blocks < bytes_between_trims / block_bytes)
        return !tally.append(std::string(blocks, '.'));
    std::ignore = ftruncate(tally.descriptor, 0);
    return true;
}

/// Removes the entries that were used least recently. Other processes may be doing the same.
void trim(const File& folder, const fs::path& directory) {
    std::vector<std::tuple<time_t, int64_t, fs::path>> entries;
    for (const fs::path& path : fs::directory_iterator(directory)) {
        struct stat status {};
        if (path.extension() == extension && lstat(path.c_str(), &status) == 0)
            entries.emplace_back(status.st_mtime, status.st_size, path.filename());
    }
    std::ranges::sort(entries, std::greater());
    int64_t kept = 0;
    for (const auto& [time, bytes, name] : entries) {
        kept += round_up(bytes, block_bytes);
        if (kept > most_bytes - bytes_between_trims) unlinkat(folder.descriptor, name.c_str(), 0);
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

std::optional<std::string> read_cached(const std::string& key) {
    const File folder(cache_directory());
    if (!folder.is_private()) return std::nullopt;
    const File file(folder, file_name(key), O_RDONLY);
    const size_t start = heading(key, "").size();
    if (!file.is_private() || std::cmp_less(file.size(), start) || file.size() > most_bytes)
        return std::nullopt;
    std::string entry(file.size(), '\0');
    if (read(file.descriptor, entry.data(), entry.size()) != file.size() ||
        !entry.starts_with(heading(key, std::string_view(entry).substr(start))))
        return std::nullopt;
    futimens(file.descriptor, nullptr);  // for trim()
    return entry.substr(start);
}

void write_cached(const std::string& key, const std::string& binary) try {
    const std::string directory = cache_directory();
    make_directories(directory);
    const File folder(directory);
    if (!folder.is_private()) {
        if (static std::atomic_flag has_warned; folder.exists() && !has_warned.test_and_set())
            report(fmt::format("flashover: not keeping kernels in '{}', where others can write\n",
                               directory));
        return;
    }
    const std::string entry = heading(key, binary) + binary;
    if (add_to_tally(folder, std::ssize(entry))) trim(folder, directory);

    // Named like an entry, so that what a killed process leaves behind is trimmed too.
    const std::string partial = file_name(std::random_device()());
    const File file(folder, partial, O_WRONLY | O_CREAT | O_EXCL);
    if (!file.exists()) return;
    if (!file.append(entry) || renameat(folder.descriptor, partial.c_str(), folder.descriptor,
                                        file_name(key).c_str()) != 0)
        unlinkat(folder.descriptor, partial.c_str(), 0);
} catch (const std::runtime_error&) {
    return;
}

}  // namespace flashover::runtime
