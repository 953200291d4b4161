// Sorting on the host's cores. Short rows go through a network, one row to a vector lane. Others
// are sorted by radix, the longest after a parallel split into buckets that fit the cache.
#pragma once

#include "runtime/device.hpp"
#include "runtime/sorter.hpp"

namespace flashover::backends::cpu {

class Sorter final : public runtime::Sorter {
public:
    explicit Sorter(runtime::Device& device) : device_(device) {}
    bool suits(const runtime::Sorting& sorting) override;
    void sort(const runtime::Sorting& sorting, const void* from, int64_t offset, void* to) override;

private:
    runtime::Device& device_;
};

}  // namespace flashover::backends::cpu
