// Moving elements between arrays and the host.
#pragma once

#include "graph/array.hpp"

namespace flashover::plan {

Array from_host(runtime::Device& device, DType type, const Shape& shape, const void* elements);

/// Writes every element, densely.
void to_host(const Array& array, void* elements);

/// A view of only the first element.
Array first_of(const Array& array);
Number first_element(const Array& array);

/// Every element in order, if the array is tiny and they can be had without waiting for the device.
std::optional<std::vector<Number>> known_elements(const Array& array);

/// The value, if the array is one constant throughout.
std::optional<Number> known_constant(const Array& array);

}  // namespace flashover::plan
