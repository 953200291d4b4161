// What the C++ and C columns of operations.txt are compiled against. native.py calls the exported
// functions, which return 0 after an error.
#pragma once

#include <flashover.h>

#include <chrono>
#include <vector>

using namespace af;

namespace sweep {

inline dim4 dims, ones(1, 1);
inline dim_t rows, columns;
inline dtype type;
inline std::vector<unsigned char> bytes;
inline unsigned char* buffer;
inline const char* const png = "input.png";

// Places for results that are not arrays.
inline double d[4];
inline unsigned u[1];
inline int i[1];
inline size_t size[1];
inline void* memory[1];

inline void keep(const array& result) { result.eval(); }
inline void keep(const array::array_proxy& result) { keep(array(result)); }
inline void keep(const features&) {}
inline void keep(double) {}

template <typename Item>
const Item* list(const std::initializer_list<Item>& items) {
    return items.begin();
}

inline const af_index_t all = af::index().get();
inline af_index_t by(af_array places) { return {{places}, false, false}; }

/// Asks the C interface to write into the array that it reads.
inline af_array* in_place(af_array handle) {
    static af_array place;
    return &(place = handle);
}

inline void check(bool has_failed) {
    if (has_failed) throw exception("a C call failed");
}

/// Evaluates and releases what a C call gave.
inline void finish(bool has_failed, std::initializer_list<af_array> results, af_features found) {
    check(has_failed);
    for (af_array result : results)
        if (result != nullptr) af_eval(result), af_release_array(result);
    if (found != nullptr) af_release_features(found);
}

template <typename Work>
bool succeeds(Work work) try {
    work();
    return true;
} catch (const exception&) {
    return false;
}

extern "C" {

void set_shape(const dim_t* extents, dtype of) {
    dims = dim4(4, extents), rows = dims[0], columns = dims[1], type = of;
    bytes.assign(dims.elements() * getSizeOf(type), 0x3f);
    buffer = bytes.data();
}

int set_dense(array* input, const void* data, const dim_t* extents, dtype of, bool is_strided) {
    return succeeds([&] {
        af_array handle = nullptr;
        check(af_create_array(&handle, data, 4, extents, of));
        *input = array(handle);
        if (is_strided) *input = (*input)(seq(1, end, 2), span, span, span);
    });
}

int set_sparse(array* input, dim_t side, dim_t count, const void* values, const int* starts,
               const int* places) {
    return succeeds([&] { *input = sparse(side, side, count, values, starts, places, type); });
}

void clear(array* input) { *input = array(); }

int time_calls(void (*call)(), int count, double* seconds) {
    return succeeds([&] {
        const auto start = std::chrono::steady_clock::now();
        for (int done = 0; done < count; ++done) call();
        af::sync();
        *seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    });
}

}  // extern "C"
}  // namespace sweep
