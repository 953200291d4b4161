// ArrayFire's files of arrays, as bytes.
//
// A file is a version byte and an int32 count, then records. A record is an int32 length and the
// key, an int64 length of the rest, a type byte, four int64 extents, and the elements. Numbers are
// in the host's byte order, with no padding.
#pragma once

#include "base/dtype.hpp"
#include "base/layout.hpp"

#include <sys/stat.h>

#include <array>
#include <memory>

namespace flashover::ops {

struct Record {
    std::string key;
    DType type = DType::F32;
    Shape shape;

    /// Of its elements, which end it.
    int64_t bytes() const { return elements(shape) * size_of(type); }

    /// All that comes before them.
    std::string header() const;
};

/// An open file, locked against the appends of other threads and processes.
class ArchiveFile {
public:
    static std::string header(int32_t count);

    ArchiveFile(const std::string& path, bool appends);

    int count() const { return count_; }
    int done() const { return done_; }

    Record next();
    std::optional<Record> find(const std::string& key);

    /// The elements of the record that was read last.
    std::unique_ptr<char[]> load(const Record& record);

    /// Returns the record's number. The count changes last, so readers never see a record until it
    /// is whole. What an interrupted append left behind is written over.
    int append(std::string_view record);

private:
    /// What shows that a file has not changed.
    using Stamp = std::array<int64_t, 5>;

    struct Descriptor {
        int number;
        ~Descriptor();
    };

    [[noreturn]] void fail_to(const char* action, int code) const;
    void require(bool holds, const char* otherwise) const;
    struct stat status() const;
    Stamp stamp() const;

    template <typename Plain>
    Plain read();
    void read_into(void* to, int64_t bytes);

    /// If it fails, the file ends at `position_`.
    void write(std::string_view bytes, int64_t place) const;

    std::string path_;
    Descriptor file_;
    int64_t size_ = 0, position_ = 0;
    int32_t count_ = 0, done_ = 0;
};

}  // namespace flashover::ops
