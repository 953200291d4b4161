#include "runtime/transfer.hpp"

#include "base/layout.hpp"
#include "runtime/device.hpp"
#include "runtime/thread_pool.hpp"

#include <array>
#include <cstring>

namespace flashover::runtime {
namespace {

constexpr int64_t staging_bytes = 4 << 20;

bool is_dense(const Box& box, const Pitches& pitches) {
    return (box.rows == 1 || pitches.row == box.bytes) &&
           (box.planes == 1 || pitches.plane == box.bytes * box.rows);
}

/// The same bytes in rows as long, and planes as few, as both sides allow.
Transfer merged(Transfer transfer) {
    Box& box = transfer.box;
    Pitches &device = transfer.on_device, &host = transfer.on_host;
    if (device.plane == device.row * box.rows && host.plane == host.row * box.rows)
        box.rows *= std::exchange(box.planes, 1);
    while (!box.is_line() &&
           (box.rows == 1 || (device.row == box.bytes && host.row == box.bytes))) {
        box = {box.bytes * box.rows, box.planes};
        device.row = device.plane;
        host.row = host.plane;
    }
    return transfer;
}

std::vector<Transfer> cut(const Transfer& whole, const Box& most) {
    std::vector<Transfer> pieces;
    const Box& box = whole.box;
    for (int64_t plane = 0; plane < box.planes; plane += most.planes) {
        for (int64_t row = 0; row < box.rows; row += most.rows) {
            for (int64_t byte = 0; byte < box.bytes; byte += most.bytes) {
                Transfer& piece = pieces.emplace_back(whole);
                piece.box = {std::min(most.bytes, box.bytes - byte),
                             std::min(most.rows, box.rows - row),
                             std::min(most.planes, box.planes - plane)};
                piece.offset += byte + row * whole.on_device.row + plane * whole.on_device.plane;
                piece.host += byte + row * whole.on_host.row + plane * whole.on_host.plane;
            }
        }
    }
    return pieces;
}

/// Drivers take pitches of 31 bits, and planes that are a whole number of rows apart.
void send(Device& device, const Transfer& any, bool waits) {
    const Transfer transfer = merged(any);
    const Box& box = transfer.box;
    const Pitches &first = transfer.on_device, &second = transfer.on_host;
    const bool has_far_rows = box.rows > 1 && std::max(first.row, second.row) > INT32_MAX;
    const bool has_odd_planes =
        box.planes > 1 && (first.plane % first.row != 0 || second.plane % second.row != 0);
    if (!has_far_rows && !has_odd_planes) return device.copy(transfer, waits);
    for (const Transfer& piece : cut(transfer, {box.bytes, has_far_rows ? 1 : box.rows}))
        device.copy(piece, false);
    if (waits) device.synchronize();
}

/// The host's threads pack or unpack one pinned buffer while the device copies the other.
void stage(Device& device, const Transfer& whole) {
    const Box& box = whole.box;
    const int64_t size = std::clamp(box.total() / 4, staging_bytes / 4, staging_bytes);
    const std::vector<Transfer> pieces =
        cut(whole, {std::min(box.bytes, size), std::max<int64_t>(size / box.bytes, 1),
                    std::max<int64_t>(size / (box.bytes * box.rows), 1)});
    const std::array buffers{Buffer(device.pinned, staging_bytes),
                             Buffer(device.pinned, staging_bytes)};
    std::array<Marker, 2> copied;
    auto staging = [&](size_t i) { return static_cast<std::byte*>(buffers[i % 2].handle()); };
    auto on_host = [&](size_t i) {
        if (copied[i % 2]) copied[i % 2]();
        Transfer packing = pieces[i];
        packing.offset = 0;
        packing.on_device = Pitches::dense(packing.box);
        copy_on_host(packing, staging(i));
    };
    for (size_t i = 0; i < pieces.size(); ++i) {
        if (whole.is_upload()) on_host(i);
        Transfer packed = pieces[i];
        packed.host = staging(i);
        packed.on_host = Pitches::dense(packed.box);
        send(device, packed, false);
        copied[i % 2] = device.mark();
        if (!whole.is_upload() && i > 0) on_host(i - 1);
    }
    if (whole.is_upload())
        device.synchronize();
    else
        on_host(pieces.size() - 1);
}

/// A length known when compiling makes a short row one move instead of a call.
template <int64_t Length>
void copy_rows(std::byte* to, int64_t to_pitch, const std::byte* from, int64_t from_pitch,
               int64_t bytes, int64_t rows) {
    for (int64_t row = 0; row < rows; ++row)
        std::memcpy(to + row * to_pitch, from + row * from_pitch, Length > 0 ? Length : bytes);
}

auto row_copier(int64_t bytes) {
    switch (bytes) {
    case 1: return copy_rows<1>;
    case 2: return copy_rows<2>;
    case 4: return copy_rows<4>;
    case 8: return copy_rows<8>;
    case 16: return copy_rows<16>;
    case 32: return copy_rows<32>;
    default: return copy_rows<0>;
    }
}

/// Whether walking the rows would take longer than both moving their bytes and starting to pack.
bool has_slow_rows(const Box& box, int64_t row_cost) {
    constexpr int64_t cost_of_packing = 1 << 20;
    return box.bytes < row_cost && box.rows * box.planes >= cost_of_packing / row_cost;
}

bool gains_from_staging(Device& device, const Transfer& transfer) {
    const Box& box = transfer.box;
    if (has_slow_rows(box, device.row_cost) && !is_dense(box, transfer.on_host)) return true;
    if (!device.description.is_accelerator) return false;
    // A driver stages pageable memory too, but with one thread, and slowly for each row.
    const bool is_large = box.total() >= staging_bytes / 2 && thread_count() >= 4;
    return (is_large || has_slow_rows(box, transfer.is_upload() ? 256 : 4096)) &&
           !device.is_pinned(transfer.host);
}

}  // namespace

bool is_scattered(const Device& device, const Transfer& transfer) {
    return device.memory != Memory::Host && has_slow_rows(transfer.box, device.row_cost) &&
           !is_dense(transfer.box, transfer.on_device);
}

void transfer(Device& device, const Transfer& transfer) {
    if (device.memory == Memory::Host)
        device.copy(transfer, true);
    else if (gains_from_staging(device, transfer))
        stage(device, transfer);
    else
        send(device, transfer, true);
}

void copy_on_host(const Transfer& any, std::byte* contents) {
    const Transfer transfer = merged(any);
    const Box& box = transfer.box;
    std::byte *to = contents + transfer.offset, *from = transfer.host;
    Pitches into = transfer.on_device, out_of = transfer.on_host;
    if (!transfer.is_upload()) {
        std::swap(to, from);
        std::swap(into, out_of);
    }
    // A share is part of a long row, or some of a plane's short rows.
    constexpr int64_t share = 1 << 16;
    if (box.is_line() && box.bytes <= 4 * share) {
        std::memcpy(to, from, box.bytes);
        return;
    }
    const int64_t rows = std::max<int64_t>(share / std::max<int64_t>(box.bytes, 64), 1);
    const int64_t across = divide_up(box.bytes, share), down = divide_up(box.rows, rows);
    auto run = [&](int64_t first, int64_t end) {
        for (int64_t i = first; i < end; ++i) {
            const int64_t byte = i % across * share, row = i / across % down * rows,
                          plane = i / across / down, bytes = std::min(share, box.bytes - byte);
            row_copier(bytes)(to + byte + row * into.row + plane * into.plane, into.row,
                              from + byte + row * out_of.row + plane * out_of.plane, out_of.row,
                              bytes, std::min(rows, box.rows - row));
        }
    };
    if (std::max<int64_t>(box.bytes, 64) * box.rows * box.planes <= 4 * share)
        run(0, across * down * box.planes);
    else
        share_out(across * down * box.planes, run);
}

}  // namespace flashover::runtime
