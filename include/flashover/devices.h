/* Moving arrays between devices, and copying boxes between arrays and pitched host memory. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

/* Where a box begins: in `array`, or if that is null in host memory. Everything counts elements. */
typedef struct flashover_corner {
    af_array array;
    dim_t position[3];

    void* host;
    af_dtype type;
    size_t length;      /* of the memory at `host`; nothing past it is touched */
    dim_t column_pitch; /* from an element to the same one in the next column */
    dim_t slice_pitch;  /* and in the next slice; 0 if there is only one */
} flashover_corner;

#ifdef __cplusplus
#include <type_traits>
#if __cplusplus >= 202002L
#include <span>
#endif

namespace af {

/// The same values on a device of any backend. The active device does not change.
AFAPI array toDevice(const array& x, Backend backend, int device = 0);

/// A sycl::queue*: the in-order queue of the active oneAPI device. It is never destroyed.
AFAPI void* getSyclQueue();

/// What at() and pitched() give. A corner does not keep its array or memory alive.
struct source_corner {
    flashover_corner place;
};
struct target_corner : source_corner {};

/// Copies a box of elements. If the two overlap, the source is read first.
///
///     copyBox(at(matrix, 1, 1), at(pitched(std::span(pixels), 16), 4, 2), 6, 6);
AFAPI void copyBox(const target_corner& to, const source_corner& from, dim_t rows,
                   dim_t columns = 1, dim_t slices = 1);

template <typename Host>
using corner_of =
    typename std::conditional<std::is_const<Host>::value, source_corner, target_corner>::type;

/// The first corner of host memory that holds `length` elements, column by column.
template <typename Host>
corner_of<Host> pitched(Host* data, size_t length, dim_t column_pitch, dim_t slice_pitch = 0) {
    using Plain = typename std::remove_const<Host>::type;
    const auto type = static_cast<dtype>(dtype_traits<Plain>::af_type);
    corner_of<Host> corner;
    corner.place = {nullptr,      {0, 0, 0},  const_cast<Plain*>(data), type, length,
                    column_pitch, slice_pitch};
    return corner;
}

#if __cplusplus >= 202002L
template <typename Host, size_t Length>
corner_of<Host> pitched(std::span<Host, Length> data, dim_t column_pitch, dim_t slice_pitch = 0) {
    return pitched(data.data(), data.size(), column_pitch, slice_pitch);
}
#endif

/// Another corner in the same memory.
template <typename Corner,
          typename = typename std::enable_if<std::is_base_of<source_corner, Corner>::value>::type>
Corner at(Corner corner, dim_t row, dim_t column = 0, dim_t slice = 0) {
    corner.place.position[0] = row;
    corner.place.position[1] = column;
    corner.place.position[2] = slice;
    return corner;
}

/// A corner of an array, to read from.
inline source_corner at(const array& x, dim_t row = 0, dim_t column = 0, dim_t slice = 0) {
    return {{x.get(), {row, column, slice}, nullptr, f32, 0, 0, 0}};
}

/// A corner of an array, to read from or write to.
inline target_corner at(array& x, dim_t row = 0, dim_t column = 0, dim_t slice = 0) {
    target_corner corner;
    corner.place = at(static_cast<const array&>(x), row, column, slice).place;
    return corner;
}

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err flashover_to_device(af_array* out, af_array x, af_backend backend, int device);

/* Moves `x` to the device of `other`. A constant moves without a copy. */
AFAPI af_err flashover_move_beside(af_array x, af_array other);

AFAPI af_err flashover_get_sycl_queue(void** queue);

/* One corner or both lie in arrays, of at most three axes, and the two types are the same. A box
 * that does not fit is an error, and then nothing is written. */
AFAPI af_err flashover_copy_box(const flashover_corner* to, const flashover_corner* from,
                                const dim_t extents[3]);

/* Makes a backend the default, if it is present and FLASHOVER_BACKEND is not set. It loads no
 * driver. The calling thread moves to it, unless it has chosen a backend or device.
 * AF_BACKEND_DEFAULT ends the preference. */
AFAPI af_err flashover_prefer_backend(af_backend backend);

AF_END_C
