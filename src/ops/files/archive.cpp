// A file is a version byte and an int32 count, then records. A record is an int32 length and the
// key, an int64 length of the rest, a type byte, four int64 extents, and the elements. Numbers are
// in the host's byte order, with no padding.
#include "ops/files/archive.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "plan/host.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace flashover::ops {
namespace {

constexpr char version = 1;
constexpr int64_t count_place = 1, first_record = 5, description_bytes = 33;

template <typename Number>
std::string bytes_of(Number value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string header(int32_t count) { return version + bytes_of(count); }

/// Adds to `bytes`, so that a large array is held only once.
std::string with_record(std::string bytes, const std::string& key, const Array& x) {
    if (x.rank() > 4) fail(Cause::Size, "the shape {} has over four axes", to_string(x.shape()));
    if (key.size() > INT32_MAX) fail(Cause::Argument, "a key of {} bytes is too long", key.size());
    const int64_t length = x.elements() * size_of(x.type());
    bytes += bytes_of(static_cast<int32_t>(key.size())) + key +
             bytes_of(description_bytes + length) + bytes_of(x.type());
    for (int axis = 0; axis < 4; ++axis) bytes += bytes_of(x.extent(axis));
    bytes.resize(bytes.size() + length);
    plan::to_host(x, bytes.data() + bytes.size() - length);
    return bytes;
}

struct Record {
    std::string key;
    DType type = DType::F32;
    Shape shape;
    int64_t bytes = 0;  // of its elements, which end it
};

/// What shows that a file has not changed.
using Stamp = std::array<int64_t, 5>;

/// An open file, locked against the appends of other threads and processes.
class Archive {
public:
    Archive(const std::string& path, bool appends)
        : path_(path),
          file_{open(path.c_str(), O_CLOEXEC | O_NONBLOCK | (appends ? O_RDWR | O_CREAT : O_RDONLY),
                     0666)} {
        if (file_.number < 0) fail_to("open");
        flock(file_.number, appends ? LOCK_EX : LOCK_SH);  // some file systems have no locks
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

    int count() const { return count_; }
    int done() const { return done_; }

    Record next() {
        Record record;
        const auto key_length = read<int32_t>();
        require(key_length >= 0 && key_length <= size_ - position_, "a key runs past its end");
        record.key.resize(key_length);
        read_into(record.key.data(), key_length);
        const auto rest = read<int64_t>();
        require(rest >= description_bytes && rest <= size_ - position_,
                "an array runs past its end");
        const auto type = read<uint8_t>();
        require(type < dtype_count, "an array has no known type");
        record.type = static_cast<DType>(type);
        record.bytes = size_of(record.type);
        for (int64_t length : read<std::array<int64_t, 4>>()) {
            require(length >= 0 && !__builtin_mul_overflow(record.bytes, length, &record.bytes),
                    "an array has an impossible shape");
            record.shape.push_back(length);
        }
        require(record.bytes == rest - description_bytes, "an array's shape and length disagree");
        position_ += record.bytes;
        ++done_;
        return record;
    }

    std::optional<Record> find(const std::string& key) {
        while (done_ < count_)
            if (Record record = next(); record.key == key) return record;
        return std::nullopt;
    }

    /// The elements of the record that was read last.
    Array load(runtime::Device& device, const Record& record) {
        const auto elements = std::make_unique_for_overwrite<char[]>(record.bytes);
        position_ -= record.bytes;
        read_into(elements.get(), record.bytes);
        return plan::from_host(device, record.type, record.shape, elements.get());
    }

    /// The count changes last, so readers never see a record until it is whole. What an interrupted
    /// append left behind is written over.
    int append(const std::string& record) {
        thread_local Stamp latest{};  // spares a run of appends from walking the file each time
        if (latest == stamp()) position_ = size_, done_ = count_;
        while (done_ < count_) next();
        if (count_ == INT32_MAX) fail(Cause::File, "'{}' holds all the arrays that it can", path_);
        if (ftruncate(file_.number, position_) != 0) fail_to("write");
        write(record, position_);
        write(bytes_of(count_ + 1), count_place);
        latest = stamp();
        return count_;
    }

private:
    [[noreturn]] void fail_to(const char* action) const {
        fail(Cause::File, "cannot {} '{}': {}", action, path_,
             std::generic_category().message(errno));
    }

    void require(bool holds, const char* otherwise) const {
        if (!holds)
            fail(Cause::File, "'{}' is damaged after {} arrays: {}", path_, done_, otherwise);
    }

    struct stat status() const {
        struct stat facts {};
        if (fstat(file_.number, &facts) != 0) fail_to("read");
        if (!S_ISREG(facts.st_mode)) fail(Cause::File, "'{}' is not a regular file", path_);
        return facts;
    }

    Stamp stamp() const {
        const struct stat facts = status();
        return {static_cast<int64_t>(facts.st_dev), static_cast<int64_t>(facts.st_ino),
                facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
    }

    void read_into(void* to, int64_t bytes) {
        for (int64_t got = 0; got < bytes;) {
            const ssize_t step =
                pread(file_.number, static_cast<char*>(to) + got, bytes - got, position_ + got);
            if (step < 0 && errno != EINTR) fail_to("read");
            require(step != 0, "it ends too soon");
            got += std::max<ssize_t>(step, 0);
        }
        position_ += bytes;
    }

    template <typename Plain>
    Plain read() {
        Plain value{};
        read_into(&value, sizeof value);
        return value;
    }

    void write(std::string_view bytes, int64_t place) const {
        for (size_t sent = 0; sent < bytes.size();) {
            const ssize_t step =
                pwrite(file_.number, &bytes[sent], bytes.size() - sent, place + sent);
            if (step < 0 && errno != EINTR) fail_to("write");
            sent += std::max<ssize_t>(step, 0);
        }
    }

    struct Descriptor {
        int number;
        ~Descriptor() {
            if (number >= 0) close(number);
        }
    };

    std::string path_;
    Descriptor file_;
    int64_t size_ = 0, position_ = 0;
    int32_t count_ = 0, done_ = 0;
};

}  // namespace

int save_array(const std::string& path, const std::string& key, const Array& x, bool append) {
    const std::string bytes = with_record(append ? "" : header(1), key, x);
    if (append) return Archive(path, true).append(bytes);
    replace_file(path, bytes);
    return 0;
}

Array read_array(runtime::Device& device, const std::string& path, int64_t number) {
    Archive archive(path, false);
    if (number < 0 || number >= archive.count())
        fail(Cause::Argument, "'{}' holds {} arrays, so none has the number {}", path,
             archive.count(), number);
    while (archive.done() < number) archive.next();
    return archive.load(device, archive.next());
}

Array read_array(runtime::Device& device, const std::string& path, const std::string& key) {
    Archive archive(path, false);
    const std::optional<Record> record = archive.find(key);
    if (!record) fail(Cause::Argument, "'{}' holds no array with the key '{}'", path, key);
    return archive.load(device, *record);
}

int find_array(const std::string& path, const std::string& key) {
    Archive archive(path, false);
    return archive.find(key) ? archive.done() - 1 : -1;
}

}  // namespace flashover::ops
