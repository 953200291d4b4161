// Users' own code on the drivers' streams, queues and contexts.
#include "api/c/boundary.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/cuda/toolkit.hpp"
#include "backends/opencl/driver.hpp"
#include "harness/values.hpp"

#include <af/cuda.h>
#include <af/opencl.h>
#include <flashover.h>

using namespace af;
using namespace harness;
namespace cuda = flashover::backends::cuda;
using flashover::backends::opencl::cl;

namespace {

template <Backend Which>
class Only : public testing::Test {
    void SetUp() override {
        try {
            setBackend(Which);
        } catch (const exception& error) {
            GTEST_SKIP() << error.what();
        }
    }
};

using Cuda = Only<AF_BACKEND_CUDA>;
using OpenCl = Only<AF_BACKEND_OPENCL>;

/// Launches a user's kernel that doubles four floats.
void double_on(cuda::Ref stream, void* values) {
    static const cuda::Ref function = [] {
        const std::string& version = flashover::api::active_device().description.compute;
        const std::string binary =
            cuda::compile("extern \"C\" __global__ void twice(float* x) { x[threadIdx.x] *= 2; }",
                          10 * std::stoi(version) + version.back() - '0');
        cuda::Ref module = nullptr, found = nullptr;
        cuda::check(cuda::driver().load_module(&module, binary.c_str()));
        cuda::check(cuda::driver().get_function(&found, module, "twice"));
        return found;
    }();
    const cuda::LaunchShape shape{{1, 1, 1}, {4, 1, 1}, 0, stream};
    const void* parameter = &values;
    cuda::check(cuda::driver().launch(&shape, function, &parameter, nullptr));
}

}  // namespace

TEST_F(Cuda, AUsersKernelKeepsItsPlaceAmongTinyLaunches) {
    // Null is CUDA's default stream.
    for (cuda::Ref stream : {cuda::Ref(afcu::getStream(getDevice())), cuda::Ref()}) {
        array x = range(4);
        const array before = x + 1;
        void* values = x.device<float>();
        for (int step = 0; step < 1000; ++step) x(span) = x + 1;
        double_on(stream, values);
        x.unlock();
        EXPECT_TRUE(holds(x + before, {2001, 2004, 2007, 2010}));
    }
}

TEST_F(Cuda, ForeignMemoryIsWrappedCopiedAndChecked) {
    cuda::Ref stream = afcu::getStream(getDevice()), memory = nullptr;
    const std::vector<float> values{0, 1, 2, 3, 4, 5, 6, 7};
    cuda::check(cuda::driver().allocate(&memory, 32));
    cuda::check(cuda::driver().upload(memory, values.data(), 32, stream));
    auto* first = static_cast<float*>(memory);
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"bytes"}, [&] { return array(1 << 24, first, afDevice); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"CUDA"}, [&] { return array(8, values.data(), afDevice); }));
    {
        const array unaligned(7, first + 1, afDevice);
        unaligned.lock();
        double_on(stream, memory);
        EXPECT_TRUE(holds(unaligned + 1, {3, 5, 7, 5, 6, 7, 8}));
    }
    array copied(4);
    copied.write(first, 16, afDevice);
    double_on(stream, memory);
    EXPECT_TRUE(holds(copied, {0, 2, 4, 6}));
    EXPECT_TRUE(holds(array(4, first, afDevice), {0, 4, 8, 12}));
    EXPECT_NE(cuda::driver().release(memory), 0) << "the last array should have freed it";
}

TEST_F(Cuda, DevicesHaveCudasNumbers) {
    afcu::setNativeId(getDeviceCount() - 1);
    EXPECT_EQ(afcu::getNativeId(getDevice()), getDeviceCount() - 1);
    afcu::setNativeId(0);
    EXPECT_TRUE(refuses(AF_ERR_DEVICE, {"no device"}, [] { afcu::getStream(getDeviceCount()); }));
}

TEST_F(OpenCl, ABufferComesAsAClMem) {
    const array x = range(3) + 1;
    const std::unique_ptr<cl_mem> buffer(x.device<cl_mem>());
    EXPECT_TRUE(x.isLocked());
    std::array<float, 3> values{};
    ASSERT_EQ(cl().read(afcl::getQueue(), *buffer, CL_TRUE, 0, sizeof values, values.data(), 0,
                        nullptr, nullptr),
              CL_SUCCESS);
    EXPECT_EQ(values, (std::array{1.F, 2.F, 3.F}));
    x.unlock();
}

TEST_F(OpenCl, AUsersContextBecomesADevice) {
    cl_device_id id = afcl::getDeviceId();
    EXPECT_NE(afcl::getDeviceType(), AFCL_DEVICE_TYPE_UNKNOWN);
    cl_context own = afcl::getContext();
    cl_context context = cl().create_context(nullptr, 1, &id, nullptr, nullptr, nullptr);
    cl_command_queue queue = cl().create_queue(context, id, 0, nullptr);
    const int count = getDeviceCount();
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"another"}, [&] { afcl::addDevice(id, own, queue); }));
    afcl::addDevice(id, context, queue);
    afcl::setDevice(id, context);
    EXPECT_EQ(getDevice(), count);
    EXPECT_EQ(afcl::getQueue(), queue);

    std::array<float, 4> values{1, 2, 3, 4};
    cl_mem buffer = cl().create_buffer(context, CL_MEM_COPY_HOST_PTR, 16, values.data(), nullptr);
    auto* handle = reinterpret_cast<float*>(buffer);
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"20 bytes"}, [&] { return array(5, handle, afDevice); }));
    const array theirs(4, handle, afDevice);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"active"}, [&] { afcl::deleteDevice(id, context); }));

    afcl::setDeviceId(id);
    EXPECT_EQ(afcl::getContext(), own);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"context"}, [&] { return array(4, handle, afDevice); }));
    EXPECT_TRUE(refuses(AF_ERR_DEVICE, {"different devices"}, [&] { theirs + range(4); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"did not add"}, [&] { afcl::deleteDevice(id, own); }));
    afcl::deleteDevice(id, context);
    EXPECT_EQ(getDeviceCount(), count);
    EXPECT_TRUE(holds(toDevice(theirs + theirs, AF_BACKEND_OPENCL), {2, 4, 6, 8}));
}

TEST_P(Backends, EachDriversCallsNeedItsBackend) {
    auto works = [](const std::function<void*()>& ask) {
        return !refuses(AF_ERR_NOT_SUPPORTED, {"is active"}, ask) && ask() != nullptr;
    };
    EXPECT_EQ(works([] { return afcu::getStream(0); }), GetParam() == "cuda");
    EXPECT_EQ(works([] { return afcl::getQueue(); }), GetParam() == "opencl");
    EXPECT_EQ(works(getSyclQueue), GetParam() == "oneapi");
}
