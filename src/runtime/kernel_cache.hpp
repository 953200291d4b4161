// Finds a kernel in memory, then on disk, and only then compiles it.
#pragma once

#include "base/bounded_cache.hpp"
#include "ir/kernel.hpp"

#include <memory>
#include <mutex>

namespace flashover::runtime {

class Device;
class Executable;

class KernelCache {
public:
    explicit KernelCache(Device& device) : device_(device) {}

    /// Those that are missing compile in parallel.
    std::vector<std::shared_ptr<Executable>> find(const std::vector<const ir::Kernel*>& kernels);

private:
    std::shared_ptr<Executable> build(const ir::Kernel& kernel);

    Device& device_;
    std::mutex mutex_;
    BoundedCache<std::string, std::shared_ptr<Executable>> loaded_{1024};
};

}  // namespace flashover::runtime
