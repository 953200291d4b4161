#include "api/c/conventions.hpp"

#include "api/c/boundary.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"

namespace flashover::api {

Shape to_shape(unsigned count, const dim_t* dims) {
    if (count > rank) fail(Cause::Argument, "{} axes are more than the 4 that an array has", count);
    Shape shape{count == 0 ? 0 : required(dims, "the lengths"), 1, 1, 1};
    for (unsigned axis = 1; axis < count; ++axis) shape[axis] = dims[axis];
    return shape;
}

DType to_type(af_dtype type) {
    if (static_cast<unsigned>(type) >= dtype_count)
        fail(Cause::Type, "{} is not an element type", static_cast<int>(type));
    return static_cast<DType>(type);
}

void check_choice(int choice, int last, const char* what) {
    if (choice < 0 || choice > last) fail(Cause::Argument, "{} is not {}", choice, what);
}

Array with_four_axes(const Array& x) { return ops::with_rank(x, rank); }
Array as_column(const Array& x) { return ops::reshape(x, {x.elements(), 1, 1, 1}); }

Array tidy_empty(Array result) {
    if (!result.is_empty()) return result;
    return ops::zeros(result.device(), result.type(), to_shape(0, nullptr));
}

int used_axes(const Array& x) {
    if (x.is_empty()) return 0;
    int count = x.rank();
    while (count > 1 && x.extent(count - 1) == 1) --count;
    return count;
}

bool is_vector(const Array& x) {
    return x.elements() > 1 && std::ranges::count(x.shape(), 1) == rank - 1;
}

DType promote(DType a, DType b) {
    using enum DType;
    if (a == b) return a;
    if (is_complex(a) || is_complex(b)) return is_double(a) || is_double(b) ? C64 : C32;
    constexpr std::array descending{F64, F32, F16, U64, S64, U32, S32, U16, S16, U8, S8, B8};
    return *std::ranges::find_if(descending, [&](DType type) { return type == a || type == b; });
}

void require_no_loss(const Array& x, DType type) {
    if (is_complex(x.type()) && !is_complex(type))
        fail(Cause::Type, "{} does not fit {}; take its real part or magnitude first",
             name(x.type()), name(type));
}

Array floating(const Array& x) { return is_floating(x.type()) ? x : ops::cast(x, DType::F32); }

}  // namespace flashover::api
