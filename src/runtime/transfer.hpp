// Copies between the host and a device, of boxes whose rows need not be adjacent.
#pragma once

#include <cstddef>
#include <cstdint>

namespace flashover::runtime {

class Device;

struct Box {
    int64_t bytes = 0;  // in a row
    int64_t rows = 1;
    int64_t planes = 1;

    int64_t total() const { return bytes * rows * planes; }
    bool is_line() const { return rows == 1 && planes == 1; }
};

/// The bytes from one row, and from one plane, to the next. Neither rows nor planes overlap.
struct Pitches {
    int64_t row = 0;
    int64_t plane = 0;

    static Pitches dense(const Box& box) { return {box.bytes, box.bytes * box.rows}; }
};

struct Transfer {
    enum class Direction { Upload, Download };

    Direction direction = Direction::Upload;
    Box box;
    void* buffer = nullptr;
    int64_t offset = 0;         // in bytes
    std::byte* host = nullptr;  // an upload only reads it
    Pitches on_device, on_host;

    bool is_upload() const { return direction == Direction::Upload; }
};

/// Whether the box has so many short rows on the device that a kernel should pack them first.
bool is_scattered(const Device& device, const Transfer& transfer);

/// Takes the quickest way, and returns once the host's memory is free to use.
void transfer(Device& device, const Transfer& transfer);

/// Does a transfer with the CPU's threads, when the buffer's `contents` are in the host's memory.
void copy_on_host(const Transfer& transfer, std::byte* contents);

}  // namespace flashover::runtime
