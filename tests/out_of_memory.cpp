// Memory runs out at each allocation in turn.
#include "api/c/boundary.hpp"
#include "c_functions.hpp"
#include "costly.hpp"
#include "runtime/fourier.hpp"
#include "runtime/reclaim.hpp"

#include <af/device.h>
#include <af/memory.h>
#include <af/random.h>

using namespace c_api;
using namespace harness;
using flashover::Cause;

namespace {

/// While it lasts, the device has only so many more buffers to give.
class Ration {
public:
    explicit Ration(int buffers) : left_(buffers) {
        af_create_memory_manager(&manager_);
        af_memory_manager_set_payload(manager_, this);
        af_memory_manager_set_alloc_fn(
            manager_, [](void* manager, void** memory, int, unsigned, dim_t* bytes, unsigned) {
                if (of(manager).left_-- <= 0) return AF_ERR_NO_MEM;
                ++of(manager).lent;
                return af_memory_manager_native_alloc(manager, memory, *bytes);
            });
        af_memory_manager_set_unlock_fn(manager_, [](void* manager, void* memory, int) {
            --of(manager).lent;
            return af_memory_manager_native_free(manager, memory);
        });
        af_memory_manager_set_signal_memory_cleanup_fn(manager_, [](void* manager) {
            of(manager).was_asked_to_clean_up = true;
            return AF_SUCCESS;
        });
        af_set_memory_manager(manager_);
    }
    Ration(const Ration&) = delete;
    Ration& operator=(const Ration&) = delete;
    ~Ration() { af_release_memory_manager(manager_); }

    /// Returns whether it had run out.
    bool lift() { return std::exchange(left_, INT32_MAX) < 0; }

    int lent = 0;
    bool was_asked_to_clean_up = false;

private:
    static Ration& of(af_memory_manager manager) {
        void* payload = nullptr;
        af_memory_manager_get_payload(manager, &payload);
        return *static_cast<Ration*>(payload);
    }

    af_memory_manager manager_ = nullptr;
    int left_;
};

/// Returns whether `buffers` were too few. The call must then fail cleanly, and give what it should
/// have when it is made again.
bool runs_out(const Function& function, int buffers, const std::vector<Table>& expected) {
    SCOPED_TRACE(fmt::format("{} with {} buffers", function.name, buffers));
    std::optional<Call> call(function);
    af::setSeed(1);
    Ration ration(buffers);
    const af_err code = call->run(), last = code == AF_SUCCESS ? call->evaluate() : code;
    if (!ration.lift()) return false;
    EXPECT_EQ(last, AF_ERR_NO_MEM);
    EXPECT_TRUE(ration.was_asked_to_clean_up);
    if (code != AF_SUCCESS) {
        EXPECT_TRUE(call->failed_cleanly(code));
        af::setSeed(1);
        EXPECT_EQ(call->run(), AF_SUCCESS);
    }
    const size_t count = call->arrays().size();
    EXPECT_EQ(count, expected.size());
    for (size_t i = 0; i < std::min(count, expected.size()); ++i)
        EXPECT_TRUE(matches(call->arrays()[i], expected[i], 1e-3));
    call.reset();
    EXPECT_EQ(ration.lent, 0);
    return true;
}

/// A device whose driver has less to give than it says, as when another program holds the rest.
class Scarce final : public flashover::runtime::Device {
public:
    Scarce() { description = {.name = "scarce", .memory_bytes = 1 << 30}; }

    void* allocate(int64_t bytes) override {
        if (bytes > room) return nullptr;
        room -= bytes;
        return this;
    }
    void release(void*, int64_t bytes) override { room += bytes; }

    void copy(const flashover::runtime::Transfer&, bool) override {}
    void synchronize() override {}
    flashover::runtime::Marker mark() override { return {}; }
    std::string source(const flashover::ir::Kernel&) override { return {}; }
    std::string compiler() override { return {}; }
    std::string compile(const std::string&) override { return {}; }
    std::shared_ptr<flashover::runtime::Executable> load(const flashover::ir::Kernel&,
                                                         const std::string&) override {
        return nullptr;
    }

    int64_t room = 1 << 20;
};

/// A library whose every plan holds half of that device's memory.
class Planner final : public flashover::runtime::Fourier {
public:
    explicit Planner(Scarce& device) : device_(device) { device.fourier = this; }

    bool accepts(const flashover::runtime::Transform&) override { return true; }
    void run(const flashover::runtime::Transform& transform, void*, int64_t, void*) override {
        plan_for(transform, [&] {
            return with_room(device_, [&] {
                if (device_.allocate(half) == nullptr) fail(Cause::Memory, "no room for a plan");
                return Plan(nullptr, [this](void*) { device_.release(nullptr, half); });
            });
        });
    }

    static constexpr int64_t half = 1 << 19;

private:
    Scarce& device_;
};

}  // namespace

TEST_P(Backends, EveryFunctionSurvivesRunningOutOfMemory) {
    SKIP_ON_SLOW_BACKENDS();
    const auto surroundings = prepare_calls();
    for (Function function : functions()) {
        if (!function.is_available() || function.name.starts_with("afc")) continue;
        for (Parameter& parameter : function.parameters)
            if (parameter.is_array())
                parameter.word.insert(parameter.word[0] == '&' ? 1 : 0, "lazy:");
        std::vector<Table> expected;
        af::setSeed(1);
        if (Call call(function); call.run() == AF_SUCCESS)
            for (const af::array& x : call.arrays()) expected.emplace_back(x);
        if (expected.empty()) continue;
        // The longest pipelines take hundreds of buffers, so a quick run steps over some.
        for (int buffers = 0; runs_out(function, buffers, expected);)
            buffers += is_full_run() ? 1 : 1 + random() % (1 + buffers / 8);
    }
}

TEST(Memory, CachesAreFreedBeforeGivingUp) {
    using flashover::runtime::Buffer;
    Scarce device;
    Planner planner(device);
    const int64_t all = device.room;
    auto takes = [&](int64_t bytes) { return Buffer(device.allocator, bytes).bytes() >= bytes; };

    // A buffer takes the room of the pool and of a library's plans, and a plan that of both.
    EXPECT_TRUE(takes(all / 2) && takes(all));
    for (int64_t length : {2, 3, 4}) planner.run({.lengths = {length}}, nullptr, 0, nullptr);
    EXPECT_TRUE(takes(all));

    // A size that fits is not refused for the sake of its class.
    const Buffer small(device.allocator, 256);
    EXPECT_TRUE(takes(all - 256));
    EXPECT_THROW(takes(all - 255), flashover::Error);
    EXPECT_EQ(device.allocator.usage().held_bytes, 256);
    EXPECT_EQ(device.room, all - 256);
}
