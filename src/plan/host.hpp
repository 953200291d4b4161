// Moving elements between arrays and the host.
#pragma once

#include "plan/views.hpp"

namespace flashover::plan {

Array from_host(runtime::Device& device, DType type, const Shape& shape, const void* elements);

/// Writes every element, densely.
void to_host(const Array& array, void* elements);

// The next two take a region that keeps the array's axes in order, and host elements that lie
// `strides` apart. Those ascend, the first is 1, and at most two leave gaps.
void to_host(const Array& array, const View& region, void* elements, const Shape& strides);

/// Writes over a region of a stored array, which no other array overlaps.
void overwrite(const Array& target, const View& region, const void* elements, const Shape& strides);

/// The same values on another device.
Array to_device(const Array& array, runtime::Device& device);

/// A view of only the first element.
Array first_of(const Array& array);
Number first_element(const Array& array);
inline double first_real(const Array& array) { return first_element(array).value().real(); }

/// The real part of every element. The host converts them, because the device may have no doubles.
std::vector<double> to_doubles(const Array& array);

/// Every element in order, if the array is tiny and they can be had without waiting for the device.
std::optional<std::vector<Number>> known_elements(const Array& array);

/// The value, if the array is one constant throughout.
std::optional<Number> known_constant(const Array& array);

}  // namespace flashover::plan
