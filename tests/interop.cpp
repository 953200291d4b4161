// Memory and queues that the user's own code shares, and arrays on several devices.
#include "api/c/boundary.hpp"
#include "harness/values.hpp"

#include <af/internal.h>
#include <flashover.h>
#include <map>
#include <numeric>
#include <set>
#include <thread>

using namespace af;
using namespace harness;

namespace {

size_t used_buffers() {
    size_t count = 0;
    deviceMemInfo(nullptr, nullptr, nullptr, &count);
    return count;
}

array wrap_memory(void* memory, const dim4& dims, dtype type = f32) {
    af_array handle = nullptr;
    throwIfFailed(af_device_array(&handle, memory, 4, dims.get(), type));
    return array(handle);
}

/// What a user's kernel does: it changes the memory, and the arrays are not told.
void poke(void* memory, const std::vector<float>& values) {
    flashover::api::active_device().upload(memory, values.data(), std::ssize(values) * 4);
}

std::vector<float> peek(void* memory, size_t count) {
    std::vector<float> values(count);
    flashover::api::active_device().download(values.data(), memory, 0, std::ssize(values) * 4);
    return values;
}

/// Keeps no pool, and records what it is told.
struct Ledger {
    af_memory_manager handle = nullptr;
    std::map<void*, dim_t> lent;
    std::set<void*> locked;
    std::string calls;

    static Ledger& of(af_memory_manager manager) {
        void* payload = nullptr;
        af_memory_manager_get_payload(manager, &payload);
        return *static_cast<Ledger*>(payload);
    }

    template <char Letter>
    static af_err note(af_memory_manager manager) {
        of(manager).calls += Letter;
        return AF_SUCCESS;
    }

    Ledger() {
        af_create_memory_manager(&handle);
        af_memory_manager_set_payload(handle, this);
        af_memory_manager_set_initialize_fn(handle, note<'i'>);
        af_memory_manager_set_shutdown_fn(handle, note<'s'>);
        af_memory_manager_set_signal_memory_cleanup_fn(handle, note<'c'>);
        af_memory_manager_set_alloc_fn(
            handle, [](void* manager, void** memory, int, unsigned, dim_t* dims, unsigned size) {
                const af_err code = af_memory_manager_native_alloc(manager, memory, dims[0] * size);
                if (code == AF_SUCCESS) of(manager).lent[*memory] = dims[0] * size;
                return code;
            });
        af_memory_manager_set_unlock_fn(handle, [](void* manager, void* memory, int) {
            of(manager).lent.erase(memory);
            return af_memory_manager_native_free(manager, memory);
        });
        af_memory_manager_set_user_lock_fn(handle, [](void* manager, void* memory) {
            return of(manager).locked.insert(memory), AF_SUCCESS;
        });
        af_memory_manager_set_user_unlock_fn(handle, [](void* manager, void* memory) {
            return of(manager).locked.erase(memory), AF_SUCCESS;
        });
        af_memory_manager_set_print_info_fn(handle, [](void* manager, char* title, int) {
            return of(manager).calls += title, AF_SUCCESS;
        });
    }
    ~Ledger() { af_release_memory_manager(handle); }
};

}  // namespace

TEST_P(Backends, AUsersWriteIsSeenOnlyByLaterExpressions) {
    for (const bool is_raw : {false, true}) {
        array x = stored(range(4));
        const array before = x + 1, part = x(seq(2)) + 1;
        void* memory = is_raw ? getRawPtr(x) : x.device<void>();
        EXPECT_EQ(x.isLocked(), !is_raw);
        poke(memory, {10, 20, 30, 40});
        const array between = x + 1, total = sum(x), flipped = flip(x, 0);
        array assigned(4);
        assigned(span) = x;
        poke(memory, {5, 6, 7, 8});
        EXPECT_TRUE(holds(before, {1, 2, 3, 4}));
        EXPECT_TRUE(holds(part, {1, 2}));
        EXPECT_TRUE(holds(between, {11, 21, 31, 41}));
        EXPECT_TRUE(holds(flipped, {40, 30, 20, 10}));
        EXPECT_TRUE(holds(total, {100}));
        EXPECT_TRUE(holds(assigned, {10, 20, 30, 40}));

        x.unlock();
        const Meter meter;
        const array after = x + 1;
        EXPECT_EQ(meter.launches(), 0);
        EXPECT_TRUE(holds(after, {6, 7, 8, 9}));
    }
}

TEST_P(Backends, ABroadcastOfExposedMemoryIsNotStored) {
    const array x = stored(range(4));
    void* memory = getRawPtr(x);
    const Meter meter;
    const array huge = x + constant(1, 1, 1 << 28);
    poke(memory, {9, 9, 9, 9});
    EXPECT_TRUE(holds(huge.col(77), {1, 2, 3, 4}));
    EXPECT_LT(meter.extra_bytes(), 4096);
}

TEST_P(Backends, ADevicePointerIsDenseAndUnshared) {
    const std::vector<float> values{0, 1, 2, 3, 4, 5};
    const array whole(2, 3, values.data());
    const array row = whole.row(1);
    array copied;
    copied = whole;
    EXPECT_EQ(peek(row.device<void>(), 3), (std::vector<float>{1, 3, 5}));
    void* memory = copied.device<void>();
    EXPECT_EQ(copied.device<void>(), memory);
    poke(memory, {7});
    EXPECT_TRUE(holds(whole, {0, 1, 2, 3, 4, 5}));
    EXPECT_TRUE(holds(copied, {7, 1, 2, 3, 4, 5}));
    EXPECT_EQ(array().device<void>(), nullptr);
    for (const array& x : {row, copied}) x.unlock();
}

TEST_P(Backends, TinyArraysAreNotRememberedOnceExposed) {
    const std::vector<float> values{0, 1, 0};
    const array filter(3, values.data());
    poke(filter.device<void>(), {0, 2, 0});
    filter.unlock();
    EXPECT_TRUE(holds(convolve1(range(4), filter), {0, 2, 4, 6}));
}

TEST_P(Backends, AssignmentsReachLockedMemory) {
    array x = range(4);
    void* memory = x.device<void>();
    x(span) = flip(x, 0);
    EXPECT_EQ(peek(memory, 4), (std::vector<float>{3, 2, 1, 0}));
    const std::vector<float> values{4, 5, 6, 7};
    x.write(values.data(), 16);
    EXPECT_EQ(peek(memory, 4), values);
    EXPECT_TRUE(x.isLocked());
    x.unlock();
}

TEST_P(Backends, AProductAddsToLockedMemory) {
    array sum = range(2);
    void* memory = sum.device<void>();
    af_array handle = sum.get();
    const float one = 1;
    EXPECT_EQ(af_gemm(&handle, AF_MAT_NONE, AF_MAT_NONE, &one, constant(1, 2, 3).get(),
                      constant(2, 3).get(), &one),
              AF_SUCCESS);
    EXPECT_EQ(peek(memory, 2), (std::vector<float>{6, 7}));
    sum.unlock();
}

TEST_P(Backends, ATransformInPlaceReachesLockedMemory) {
    array x = complex(range(2) + 1);
    void* memory = x.device<void>();
    fftInPlace(x);
    EXPECT_EQ(peek(memory, 4), (std::vector<float>{3, 0, -1, 0}));
    EXPECT_TRUE(x.isLocked());
    x.unlock();
}

TEST_P(Backends, LockedMemoryOutlivesItsArrayUntilItIsFreed) {
    const size_t before = used_buffers();
    void* memory = range(4).device<void>();
    EXPECT_TRUE(holds(range(4) + 1, {1, 2, 3, 4}));
    EXPECT_EQ(used_buffers(), before + 1);
    {
        const array again = wrap_memory(memory, 4);
        freeV2(memory);
        EXPECT_TRUE(holds(again + 1, {1, 2, 3, 4}));
    }
    EXPECT_EQ(used_buffers(), before);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"freed already"}, [&] { freeV2(memory); }));
}

TEST_P(Backends, AllocatedMemoryCanBeWrapped) {
    const size_t before = used_buffers();
    void* memory = allocV2(16);
    poke(memory, {1, 2, 3, 4});
    EXPECT_TRUE(holds(wrap_memory(memory, 4) + 1, {2, 3, 4, 5}));
    EXPECT_TRUE(
        holds(createStridedArray(memory, 1, dim4(1, 2), dim4(1, 2), f32, afDevice), {2, 4}));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"4000 bytes"}, [&] { wrap_memory(memory, 1000); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"null"}, [&] { wrap_memory(nullptr, 1); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"not pinned"}, [&] { freePinned(memory); }));
    freeV2(memory);
    af::free(alloc<float>(3));
    EXPECT_EQ(used_buffers(), before);
    EXPECT_EQ(allocV2(0), nullptr);
    EXPECT_TRUE(refuses(AF_ERR_NO_MEM, {"memory"}, [] { allocV2(size_t{1} << 62); }));
}

TEST_P(Backends, AnArrayOverMemoryStaysThereWhateverItsStrides) {
    void* memory = allocV2(32);
    poke(memory, {0, 1, 2, 3, 4, 5, 6, 7});
    {
        array x = createStridedArray(memory, 0, dim4(2, 2, 2), dim4(1, 4, 2), f32, afDevice);
        x.eval();
        EXPECT_TRUE(holds(x, {0, 1, 4, 5, 2, 3, 6, 7}));
        EXPECT_EQ(getStrides(x)[2], 2);
        EXPECT_EQ(getRawPtr(x), memory);
        const array flipped = flip(x, 0);
        x(0, 1, 0) = -1;
        EXPECT_EQ(peek(memory, 8), (std::vector<float>{0, 1, 2, 3, -1, 5, 6, 7}));
        poke(memory, {7, 6, 5, 4, 3, 2, 1, 0});
        EXPECT_TRUE(holds(sort(flat(x)) - flat(x), {-7, -5, -1, 1, -1, 1, 5, 7}));
        EXPECT_TRUE(holds(flipped, {1, 0, 5, 4, 3, 2, 7, 6}));
    }
    freeV2(memory);
}

TEST_P(Backends, AFlipFromBeforeALockKeepsItsValues) {
    array x = stored(range(3));
    const array flipped = flip(x, 0);
    x.lock();
    poke(getRawPtr(x), {7, 8, 9});
    EXPECT_TRUE(holds(flipped, {2, 1, 0}));
    x.unlock();
}

TEST(Interop, TheHostsMemoryIsWrappedAtAnyAlignment) {
    setBackend(AF_BACKEND_CPU);
    constexpr int count = 9 << 20;  // enough for the stores that bypass the cache
    std::vector<float> values(count + 32, -1);
    for (int first : {1, 4, 7}) {
        array x = wrap_memory(&values[first], count);
        x.lock();
        x(span) = constant(first, count);
        EXPECT_EQ(x.device<void>(), &values[first]);
        EXPECT_EQ(getOffset(x), 0);
        EXPECT_EQ(std::ranges::count(values, first), count);
        EXPECT_EQ(values[first + count], -1);
    }
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"multiple"}, [&] { wrap_memory(&values[1], 1, f64); }));

    // Memory that is not locked goes with its array, as the leak sanitizer checks.
    auto* given = static_cast<int*>(std::calloc(2, sizeof(int)));
    EXPECT_TRUE(holds(wrap_memory(given, 2, s32), {0, 0}));
}

TEST_P(Backends, PinnedMemoryIsOrdinaryToTheHost) {
    auto* values = pinned<float>(3);
    std::iota(values, values + 3, 1);
    (array(3, values) + 1).host(values);
    EXPECT_EQ(std::vector(values, values + 3), (std::vector<float>{2, 3, 4}));
    freePinned(values);
    deviceGC();
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"freed already"}, [&] { freePinned(values); }));
}

TEST_P(Backends, ArraysSayWhereTheyLie) {
    const array whole = iota(dim4(10, 8));
    const array part = whole(seq(1, 5), seq(2, 4));
    EXPECT_EQ(getStrides(part), dim4(1, 10, 30, 30));
    EXPECT_EQ(getOffset(part), 21);
    EXPECT_TRUE(isOwner(whole) && isLinear(whole) && !isOwner(part) && !isLinear(part));
    EXPECT_EQ(getRawPtr(part), getRawPtr(whole));
    size_t bytes = 0;
    af_get_allocated_bytes(&bytes, part.get());
    EXPECT_GE(bytes, whole.bytes());

    const std::vector<int> values{0, 1, 2, 3, 4, 5, 6};
    auto strided = [&](dim_t offset, const dim4& strides) {
        return createStridedArray(values.data(), offset, dim4(2, 2), strides, s32, afHost);
    };
    EXPECT_TRUE(holds(strided(1, dim4(1, 4)), {1, 2, 5, 6}));
    EXPECT_EQ(getOffset(strided(1, dim4(1, 4))), 1);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"-1"}, [&] { strided(-1, dim4(1, 4)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"stride"}, [&] { strided(0, dim4(1, 0, 1)); }));
    EXPECT_TRUE(refuses(AF_ERR_NO_MEM, {}, [&] { strided(0, dim4(1, INT64_MAX)); }));
}

TEST_P(Backends, EventsCanBeMarkedAwaitedAndMoved) {
    event first;
    first.block();
    const array x = stored(range(4) + 1);
    first.mark();
    const af_event handle = first.get();
    {
        event second = std::move(first);
        EXPECT_EQ(second.get(), handle);
        second.enqueue();
        const Using other(interpreter_for({}));
        second.enqueue();
        second.block();
    }
    EXPECT_TRUE(holds(x, {1, 2, 3, 4}));
    EXPECT_EQ(af_block_event(handle), AF_ERR_ARG);
}

TEST_P(Backends, ArraysMoveBetweenBackends) {
    const Backend here = getActiveBackend();
    const Table table = Table::random(random, dim4(5, 3, 2), c32);
    for (Backend there : {AF_BACKEND_CPU, AF_BACKEND_CUDA, AF_BACKEND_OPENCL, AF_BACKEND_ONEAPI}) {
        if ((getAvailableBackends() & there) == 0) continue;
        for (const array& x : {table.upload(), disguised(table, Disguise::Pitched)}) {
            const array moved = toDevice(x, there);
            EXPECT_EQ(getBackendId(moved), there);
            EXPECT_TRUE(matches(toDevice(moved, here), table));
            EXPECT_TRUE(there == here ||
                        refuses(AF_ERR_ARR_BKND_MISMATCH, {"toDevice"}, [&] { x + moved; }));
        }
        EXPECT_EQ(toDevice(array(dim4(0, 3, 1)), there).dims(), dim4(0, 3, 1));
    }
    EXPECT_EQ(getActiveBackend(), here);
    EXPECT_TRUE(
        refuses(AF_ERR_DEVICE, {"no device 9"}, [] { toDevice(array(), AF_BACKEND_CPU, 9); }));
}

TEST(Interop, SparseArraysMoveToo) {
    const Using other(interpreter_for({}));
    const array moved = toDevice(sparse(identity(2, 2)), AF_BACKEND_CPU);
    EXPECT_EQ(sparseGetNNZ(moved), 2);
    setBackend(AF_BACKEND_CPU);
    EXPECT_TRUE(holds(dense(moved) + range(2), {1, 1, 0, 2}));
}

TEST(Interop, APreferenceMovesOnlyAThreadThatHasNotChosen) {
    if (std::getenv("FLASHOVER_BACKEND") != nullptr ||
        (getAvailableBackends() & AF_BACKEND_OPENCL) == 0)
        GTEST_SKIP() << "it needs OpenCL, and no FLASHOVER_BACKEND";
    std::thread([] {
        for (Backend backend : {AF_BACKEND_CPU, AF_BACKEND_OPENCL}) {
            flashover_prefer_backend(backend);
            EXPECT_EQ(getActiveBackend(), backend);
        }
        setDevice(0);
        flashover_prefer_backend(AF_BACKEND_CPU);
        EXPECT_EQ(getActiveBackend(), AF_BACKEND_OPENCL);
    }).join();
    flashover_prefer_backend(AF_BACKEND_DEFAULT);
}

TEST(Interop, TheStepSetsTheLeastSize) {
    setBackend(AF_BACKEND_CPU);
    const size_t step = getMemStepSize();
    setMemStepSize(4096);
    size_t bytes = 0;
    af_get_allocated_bytes(&bytes, range(3).get());
    EXPECT_EQ(bytes, 4096);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"step 0"}, [] { setMemStepSize(0); }));
    setMemStepSize(step);

    testing::internal::CaptureStdout();
    printMemInfo("{} %s");
    EXPECT_TRUE(testing::internal::GetCapturedStdout().starts_with("{} %s\n"));
}

TEST_P(Backends, AUsersMemoryManagerLendsEveryBuffer) {
    if (GetParam() == "simulated_gpu") GTEST_SKIP() << "managers serve only listed devices";
    array earlier = stored(range(4)), later;
    Ledger ledger;
    ASSERT_EQ(af_set_memory_manager(ledger.handle), AF_SUCCESS);
    {
        const array x = earlier + 1;
        void* memory = x.device<void>();
        EXPECT_EQ(ledger.lent, (std::map<void*, dim_t>{{memory, 16}}));
        EXPECT_EQ(ledger.locked, std::set{memory});
        x.unlock();
        EXPECT_TRUE(holds(x, {1, 2, 3, 4}));
    }
    earlier = array();
    freeV2(allocV2(8));
    EXPECT_TRUE(ledger.lent.empty() && ledger.locked.empty());
    EXPECT_TRUE(refuses(AF_ERR_NO_MEM, {"manager"}, [] { constant(1, 1000000, 1000000).eval(); }));
    EXPECT_TRUE(refuses(AF_ERR_NOT_SUPPORTED, {"manager"}, [] { getMemStepSize(); }));
    EXPECT_EQ(af_set_memory_manager_pinned(ledger.handle), AF_ERR_ARG);
    deviceGC();
    printMemInfo("p");

    later = stored(range(4));
    EXPECT_EQ(af_unset_memory_manager(), AF_SUCCESS);
    EXPECT_EQ(ledger.calls, "iccp" + std::string(getDeviceCount(), 's'));
    EXPECT_TRUE(holds(later + 1, {1, 2, 3, 4}));
    later = array();
    EXPECT_EQ(ledger.lent.size(), 1);  // it is called no more

    Ledger other;
    ASSERT_EQ(af_set_memory_manager_pinned(other.handle), AF_SUCCESS);
    auto* values = pinned<int>(5);
    values[4] = 1;
    EXPECT_EQ(other.lent.at(values), 20);
    freePinned(values);
    EXPECT_TRUE(other.lent.empty());
}
