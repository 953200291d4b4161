#include "api/cpp/wrap.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace af {

int wrapping::axis_or_default(const array& x, dim_t axis) {
    if (axis >= 0) return static_cast<int>(std::min<dim_t>(axis, INT32_MAX));
    const dim4 shape = x.dims();
    return static_cast<int>(
               std::ranges::find_if(shape.dims, [](dim_t extent) { return extent > 1; }) -
               shape.dims) %
           4;
}

dim4::dim4() : dims{} {}
dim4::dim4(dim_t d0, dim_t d1, dim_t d2, dim_t d3) : dims{d0, d1, d2, d3} {}
dim4::dim4(unsigned rank, const dim_t* extents) : dim4(1) {
    std::copy_n(extents, std::min(rank, 4U), dims);
}
dim4::dim4(const dim4& other) = default;

dim4& dim4::operator=(dim4 other) noexcept {
    std::ranges::copy(other.dims, dims);
    return *this;
}

dim_t dim4::elements() { return std::as_const(*this).elements(); }
dim_t dim4::ndims() { return std::as_const(*this).ndims(); }
dim_t dim4::elements() const { return dims[0] * dims[1] * dims[2] * dims[3]; }

dim_t dim4::ndims() const {
    dim_t count = 4;
    while (count > 1 && dims[count - 1] == 1) --count;
    return elements() == 0 ? 0 : count;
}

dim_t& dim4::operator[](unsigned axis) { return const_cast<dim_t&>(std::as_const(*this)[axis]); }

const dim_t& dim4::operator[](unsigned axis) const {
    if (axis >= 4)
        wrapping::fail(AF_ERR_ARG,
                       "dim4: the axis " + std::to_string(axis) + " is not from 0 to 3");
    return dims[axis];
}

bool dim4::operator==(const dim4& other) const { return std::ranges::equal(dims, other.dims); }
bool dim4::operator!=(const dim4& other) const { return !(*this == other); }
dim4& dim4::operator+=(const dim4& other) {
    return std::ranges::transform(dims, other.dims, dims, std::plus()), *this;
}
dim4& dim4::operator-=(const dim4& other) {
    return std::ranges::transform(dims, other.dims, dims, std::minus()), *this;
}
dim4& dim4::operator*=(const dim4& other) {
    return std::ranges::transform(dims, other.dims, dims, std::multiplies()), *this;
}
dim4 operator+(const dim4& a, const dim4& b) { return dim4(a) += b; }
dim4 operator-(const dim4& a, const dim4& b) { return dim4(a) -= b; }
dim4 operator*(const dim4& a, const dim4& b) { return dim4(a) *= b; }

}  // namespace af
