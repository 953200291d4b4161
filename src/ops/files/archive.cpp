#include "ops/files/archive.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "ops/files/archive_file.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

namespace flashover::ops {
namespace {

Array load(runtime::Device& device, ArchiveFile& file, const Record& record) {
    return plan::from_host(device, record.type, record.shape, file.load(record).get());
}

}  // namespace

int save_array(const std::string& path, const std::string& key, const Array& x, bool append) {
    const Record record{key, x.type(), x.shape()};
    std::string bytes = (append ? "" : ArchiveFile::header(1)) + record.header();
    // Stored first, so that an array too large for its device is refused before the host tries.
    plan::evaluate(x);
    bytes.resize(bytes.size() + record.bytes());
    plan::to_host(x, bytes.data() + bytes.size() - record.bytes());
    if (append) return ArchiveFile(path, true).append(bytes);
    replace_file(path, bytes);
    return 0;
}

Array read_array(runtime::Device& device, const std::string& path, int64_t number) {
    ArchiveFile file(path, false);
    if (number < 0 || number >= file.count())
        fail(Cause::Argument, "'{}' holds {} arrays, so none has the number {}", path, file.count(),
             number);
    while (file.done() < number) file.next();
    return load(device, file, file.next());
}

Array read_array(runtime::Device& device, const std::string& path, const std::string& key) {
    ArchiveFile file(path, false);
    const std::optional<Record> record = file.find(key);
    if (!record) fail(Cause::Argument, "'{}' holds no array with the key '{}'", path, key);
    return load(device, file, *record);
}

int find_array(const std::string& path, const std::string& key) {
    ArchiveFile file(path, false);
    return file.find(key) ? file.done() - 1 : -1;
}

}  // namespace flashover::ops
