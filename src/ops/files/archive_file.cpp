#include "ops/files/archive_file.hpp"

#include "base/error.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <system_error>

namespace flashover::ops {
namespace {

constexpr char version = 1;
constexpr int64_t count_place = 1, first_record = 5, description_bytes = 33;

template <typename Number>
std::string bytes_of(Number value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

std::string Record::header() const {
    if (shape.size() > 4) fail(Cause::Size, "the shape {} has over four axes", to_string(shape));
    if (key.size() > INT32_MAX) fail(Cause::Argument, "a key of {} bytes is too long", key.size());
    std::string text = bytes_of(static_cast<int32_t>(key.size())) + key +
                       bytes_of(description_bytes + bytes()) + bytes_of(type);
    for (int axis = 0; axis < 4; ++axis) text += bytes_of(extent(shape, axis));
    return text;
}

std::string ArchiveFile::header(int32_t count) { return version + bytes_of(count); }

template <typename Plain>
Plain ArchiveFile::read() {
    Plain value{};
    read_into(&value, sizeof value);
    return value;
}

ArchiveFile::ArchiveFile(const std::string& path, bool appends)
    : path_(path),
      file_{open(path.c_str(), O_CLOEXEC | O_NONBLOCK | (appends ? O_RDWR | O_CREAT : O_RDONLY),
                 0666)} {
    if (file_.number < 0) fail_to("open", errno);
    // Some file systems have no locks.
    while (flock(file_.number, appends ? LOCK_EX : LOCK_SH) != 0 && errno == EINTR) {
    }
    size_ = status().st_size;
    if (appends && size_ == 0) {
        write(header(0), 0);
        size_ = first_record;
    }
    if (size_ < first_record || read<char>() != version)
        fail(Cause::File, "'{}' is not a file of arrays, of version 1", path);
    count_ = read<int32_t>();
    require(count_ >= 0, "its count is negative");
}

Record ArchiveFile::next() {
    Record record;
    const auto key_length = read<int32_t>();
    require(key_length >= 0 && key_length <= size_ - position_, "a key runs past its end");
    record.key.resize(key_length);
    read_into(record.key.data(), key_length);
    const auto rest = read<int64_t>();
    require(rest >= description_bytes && rest <= size_ - position_, "an array runs past its end");
    const auto type = read<uint8_t>();
    require(type < dtype_count, "an array has no known type");
    record.type = static_cast<DType>(type);
    int64_t bytes = size_of(record.type);
    for (int64_t length : read<std::array<int64_t, 4>>()) {
        require(length >= 0 && !__builtin_mul_overflow(bytes, length, &bytes),
                "an array has an impossible shape");
        record.shape.push_back(length);
    }
    require(bytes == rest - description_bytes, "an array's shape and length disagree");
    position_ += bytes;
    ++done_;
    return record;
}

std::optional<Record> ArchiveFile::find(const std::string& key) {
    while (done_ < count_)
        if (Record record = next(); record.key == key) return record;
    return std::nullopt;
}

std::unique_ptr<char[]> ArchiveFile::load(const Record& record) {
    auto elements = std::make_unique_for_overwrite<char[]>(record.bytes());
    position_ -= record.bytes();
    read_into(elements.get(), record.bytes());
    return elements;
}

int ArchiveFile::append(std::string_view record) {
    thread_local Stamp latest{};  // spares a run of appends from walking the file each time
    if (latest == stamp()) position_ = size_, done_ = count_;
    while (done_ < count_) next();
    if (count_ == INT32_MAX) fail(Cause::File, "'{}' holds all the arrays that it can", path_);
    if (ftruncate(file_.number, position_) != 0) fail_to("write", errno);
    write(record, position_);
    write(bytes_of(count_ + 1), count_place);
    latest = stamp();
    return count_;
}

ArchiveFile::Descriptor::~Descriptor() {
    if (number >= 0) close(number);
}

void ArchiveFile::fail_to(const char* action, int code) const {
    fail(Cause::File, "cannot {} '{}': {}", action, path_, std::generic_category().message(code));
}

void ArchiveFile::require(bool holds, const char* otherwise) const {
    if (!holds) fail(Cause::File, "'{}' is damaged after {} arrays: {}", path_, done_, otherwise);
}

struct stat ArchiveFile::status() const {
    struct stat facts {};
    if (fstat(file_.number, &facts) != 0) fail_to("read", errno);
    if (!S_ISREG(facts.st_mode)) fail(Cause::File, "'{}' is not a regular file", path_);
    return facts;
}

ArchiveFile::Stamp ArchiveFile::stamp() const {
    const struct stat facts = status();
    return {static_cast<int64_t>(facts.st_dev), static_cast<int64_t>(facts.st_ino), facts.st_size,
            facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
}

void ArchiveFile::read_into(void* to, int64_t bytes) {
    for (int64_t got = 0; got < bytes;) {
        const ssize_t step =
            pread(file_.number, static_cast<char*>(to) + got, bytes - got, position_ + got);
        if (step < 0 && errno != EINTR) fail_to("read", errno);
        require(step != 0, "it ends too soon");
        got += std::max<ssize_t>(step, 0);
    }
    position_ += bytes;
}

void ArchiveFile::write(std::string_view bytes, int64_t place) const {
    for (size_t sent = 0; sent < bytes.size();) {
        const ssize_t step = pwrite(file_.number, &bytes[sent], bytes.size() - sent, place + sent);
        if (const int code = errno; step < 0 && code != EINTR) {
            // ArrayFire appends at the file's end, where part of a record would hide its own.
            std::ignore = ftruncate(file_.number, position_);
            fail_to("write", code);
        }
        sent += std::max<ssize_t>(step, 0);
    }
}

}  // namespace flashover::ops
