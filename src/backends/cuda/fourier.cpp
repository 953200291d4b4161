#include "backends/cuda/fourier.hpp"

#include "backends/cuda/toolkit.hpp"
#include "base/error.hpp"
#include "base/library.hpp"
#include "runtime/reclaim.hpp"

namespace flashover::backends::cuda {
namespace {

using runtime::Direction;
using runtime::Transform;

struct Cufft {
    using Length = long long;

    // cuFFT's version is one behind its toolkit's.
    Library library{library_names("cufft", 1), "cuFFT, which computes transforms under CUDA"};
    int (*create)(int*) = library["cufftCreate"];
    int (*destroy)(int) = library["cufftDestroy"];
    int (*set_auto_allocation)(int, int) = library["cufftSetAutoAllocation"];
    int (*make_plan)(int, int, Length*, Length*, Length, Length, int, Length*, Length, Length, int,
                     Length, size_t*, int) = library["cufftXtMakePlanMany"];
    int (*set_stream)(int, void*) = library["cufftSetStream"];
    int (*set_work_area)(int, void*) = library["cufftSetWorkArea"];
    int (*execute)(int, void*, void*, int) = library["cufftXtExec"];
};

const Cufft& cufft() {
    static const auto* const only = new Cufft;
    return *only;
}

void check(int status, const Transform& transform) {
    constexpr int allocation_failed = 2;
    if (status != 0)
        fail(status == allocation_failed ? Cause::Memory : Cause::Driver,
             "cuFFT failed with status {} on {} transforms of shape {}", status, transform.batch,
             to_string(transform.lengths));
}

/// CUDA's number for a floating type.
int cuda_type(DType type) { return (is_complex(type) ? 4 : 0) + (is_double(type) ? 1 : 0); }

struct Handle {
    int id = 0;
    size_t work_bytes = 0;
    std::mutex mutex;  // it has one work area at a time
};

class Fourier final : public runtime::Fourier {
public:
    explicit Fourier(runtime::Device& device) : device_(device) {}

    bool accepts(const Transform& transform) override { return transform.lengths.size() <= 3; }

    void run(const Transform& transform, void* input, int64_t offset, void* output) override {
        Transform key = transform;
        if (!key.is_real) key.direction = Direction::Forward;  // one plan serves both
        const Plan plan = plan_for(key, [&] {
            device_.native();
            return with_room(device_, [&] { return make_plan(key); });
        });
        Handle& handle = *static_cast<Handle*>(plan.get());

        // The work area is borrowed for each run, so that idle plans hold little memory.
        runtime::Buffer work;
        if (handle.work_bytes > 0)
            work = runtime::Buffer(device_.allocator, static_cast<int64_t>(handle.work_bytes));
        void* stream = device_.native().queue;
        const std::lock_guard lock(handle.mutex);
        check(cufft().set_stream(handle.id, stream), transform);
        if (handle.work_bytes > 0)
            check(cufft().set_work_area(handle.id, work.handle()), transform);
        check(cufft().execute(handle.id, static_cast<char*>(input) + offset, output,
                              transform.direction == Direction::Forward ? -1 : 1),
              transform);
    }

private:
    Plan make_plan(const Transform& transform) {
        int id = 0;
        check(cufft().create(&id), transform);
        const std::shared_ptr<Handle> handle(new Handle{id}, [this](Handle* done) {
            // Its tables must outlast the launches that read them.
            try {
                device_.synchronize();
            } catch (const Error&) {
                // The device's next use reports the same fault.
            }
            cufft().destroy(done->id);
            delete done;
        });
        std::vector<Cufft::Length> lengths(transform.lengths.rbegin(), transform.lengths.rend());
        check(cufft().set_auto_allocation(id, 0), transform);
        check(cufft().make_plan(id, count_of(lengths), lengths.data(), nullptr, 1, 1,
                                cuda_type(transform.input_type()), nullptr, 1, 1,
                                cuda_type(transform.output_type()), transform.batch,
                                &handle->work_bytes, cuda_type(transform.type)),
              transform);
        return handle;
    }

    runtime::Device& device_;
};

}  // namespace

runtime::Fourier* make_fourier(runtime::Device& device) { return new Fourier(device); }

}  // namespace flashover::backends::cuda
