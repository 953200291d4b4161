// Sorts long rows through CUB, which lives in a plug-in beside this library.
#pragma once

#include "runtime/device.hpp"
#include "runtime/sorter.hpp"

#include <mutex>

namespace flashover::backends::cuda {

class Sorter final : public runtime::Sorter {
public:
    explicit Sorter(runtime::Device& device) : device_(device) {}
    bool suits(const runtime::Sorting& sorting) override;
    void sort(const runtime::Sorting& sorting, const void* from, int64_t offset, void* to) override;

private:
    runtime::Device& device_;
    std::once_flag probed_;
    bool is_usable_ = false;
};

}  // namespace flashover::backends::cuda
