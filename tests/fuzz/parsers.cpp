// libFuzzer's way into the parser that the variable FORMAT names. A file must be refused with an
// Error, or give something that survives being written and read again.
#include "base/error.hpp"
#include "ops/files/archive_file.hpp"
#include "ops/image/codecs/codecs.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>

using namespace flashover;
using namespace flashover::ops;

namespace {

void expect(bool holds) {
    if (!holds) std::abort();
}

std::vector<std::string> records_in(const std::string& path) {
    std::vector<std::string> records;
    for (ArchiveFile file(path, false); file.done() < file.count();) {
        const Record record = file.next();
        records.push_back(record.header().append(file.load(record).get(), record.bytes()));
    }
    return records;
}

void try_arrays(std::string_view contents) {
    static const int file = memfd_create("arrays", 0);
    static const std::string path = fmt::format("/proc/self/fd/{}", file);
    expect(ftruncate(file, 0) == 0 &&
           pwrite(file, contents.data(), contents.size(), 0) == std::ssize(contents));
    std::vector<std::string> records = records_in(path);
    records.push_back(Record{"key", DType::U8, {2}}.header() + "ab");
    ArchiveFile(path, true).append(records.back());
    expect(records_in(path) == records);
}

void try_image(const Pixels& pixels) {
    const int64_t size = pixels.row_bytes() * pixels.height;
    expect(size > 0 && pixels.full < 1 << 16);
    // TIFF holds any type, and reading every sample lets the sanitizer see them.
    if (size > 1 << 14 || pixels.channels == 2 || pixels.channels > 4) return;
    const bool is_bytes = pixels.type == DType::U8;
    const Pixels again =
        is_bytes ? decode_bmp(encode_bmp(pixels)) : decode_tiff(encode_tiff(pixels));
    expect(again.row_bytes() == pixels.row_bytes() && again.height == pixels.height &&
           std::memcmp(again.row(0), pixels.row(0), size) == 0);
}

/// Each with the first letters of the files that are sent to it.
const std::map<std::string, std::pair<std::string_view, void (*)(std::string_view)>> formats{
    {"arrays", {"\1", try_arrays}},
    {"bmp", {"B", [](std::string_view file) { try_image(decode_bmp(file)); }}},
    {"pnm", {"P", [](std::string_view file) { try_image(decode_pnm(file)); }}},
    {"png", {"\x89", [](std::string_view file) { try_image(decode_png(file)); }}},
    {"tiff", {"IM", [](std::string_view file) { try_image(decode_tiff(file)); }}},
    {"jpeg",
     {"\xff", [](std::string_view file) { try_image(decode_jpeg(file, file.size() % 2 == 0)); }}}};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
    static const auto [first_letters, attempt] = formats.at(std::getenv("FORMAT"));
    constexpr int of_no_interest = -1;
    if (size < 2 || first_letters.find(bytes[0]) == std::string_view::npos) return of_no_interest;
    try {
        attempt({bytes, size});
    } catch (const Error& error) {
        expect(error.cause() != Cause::Internal && error.what()[0] != '\0');
    }
    return 0;
}
