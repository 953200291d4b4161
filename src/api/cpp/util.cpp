// Constants, printing, files of arrays, the length of lazy graphs, clocks, and the state of gfor.
#include "api/cpp/wrap.hpp"

#include <af/constants.h>
#include <af/device.h>
#include <af/gfor.h>
#include <af/timing.h>
#include <af/util.h>
#include <algorithm>
#include <array>
#include <chrono>
#include <limits>
#include <numbers>
#include <utility>

namespace af {

using namespace wrapping;

namespace {

thread_local bool is_in_gfor = false;
thread_local timer latest_start{};

timer now() {
    const auto time = std::chrono::steady_clock::now().time_since_epoch();
    const auto microseconds = std::chrono::duration_cast<std::chrono::microseconds>(time).count();
    return {{microseconds / 1000000, microseconds % 1000000}};
}

double seconds_for(void (*function)(), long calls) {
    sync();
    const timer start = now();
    for (long i = 0; i < calls; ++i) function();
    sync();
    return timer::stop(start);
}

}  // namespace

const double NaN = std::numeric_limits<double>::quiet_NaN();
const double Inf = std::numeric_limits<double>::infinity();
const double Pi = std::numbers::pi;

int saveArray(const char* key, const array& x, const char* path, bool append) {
    return call(af_save_array, key, x, path, append);
}
array readArray(const char* path, unsigned number) {
    return call(af_read_array_index, path, number);
}
array readArray(const char* path, const char* key) { return call(af_read_array_key, path, key); }
int readArrayCheck(const char* path, const char* key) {
    return call(af_read_array_key_check, path, key);
}

int getMaxJitLen() { return call(af_get_max_jit_len); }
void setMaxJitLen(int length) { check(af_set_max_jit_len(length)); }

array exampleFunction(const array& x, af_someenum_t unused) {
    return call(af_example_function, x, unused);
}

timer timer::start() { return latest_start = now(); }
double timer::stop() { return stop(latest_start); }

double timer::stop(timer since) {
    const timeval end = now().val;
    return static_cast<double>(end.tv_sec - since.val.tv_sec) +
           1e-6 * static_cast<double>(end.tv_usec - since.val.tv_usec);
}

double timeit(void (*function)()) {
    if (function == nullptr) fail(AF_ERR_ARG, "timeit: the function is null");
    constexpr double least_seconds = 0.01;
    function();  // the first call compiles
    long calls = 1;
    while (seconds_for(function, calls) < least_seconds) calls *= 2;
    std::array<double, 7> samples{};
    for (double& sample : samples) sample = seconds_for(function, calls);
    std::ranges::sort(samples);
    return samples[samples.size() / 2] / static_cast<double>(calls);
}

bool gforGet() { return is_in_gfor; }
void gforSet(bool is_inside) { is_in_gfor = is_inside; }
bool gforToggle() { return is_in_gfor = !is_in_gfor; }

array batchFunc(const array& a, const array& b, batchFunc_t function) {
    if (function == nullptr) fail(AF_ERR_ARG, "batchFunc: the function is null");
    struct Inside {
        bool before = std::exchange(is_in_gfor, true);
        ~Inside() { is_in_gfor = before; }
    } const inside;
    return function(a, b);
}

void print(const char* title, const array& x) { print(title, x, 4); }

void print(const char* title, const array& x, int precision) {
    check(af_print_array_gen(title, x.get(), precision));
}

const char* toString(const char* title, const array& x, int precision, bool transpose) {
    return call(af_array_to_string, title, x, precision, transpose);
}

void toString(char** text, const char* title, const array& x, int precision, bool transpose) {
    check(af_array_to_string(text, title, x.get(), precision, transpose));
}

size_t getSizeOf(dtype type) { return call(af_get_size_of, type); }

}  // namespace af
