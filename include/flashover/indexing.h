/* Point-wise indexing. Where x(rows, columns) takes every combination of its indices, these take
 * the indices in step: they broadcast together, and name one element at each point.
 *
 * Give one array of indices for each axis up to the last that is longer than 1, or a single one
 * that runs through all the elements. An index beyond an end is reflected back. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// `gather(x, {rows, columns})` has the shape of the indices.
AFAPI array gather(const array& x, std::initializer_list<array> indices);

/// `values` broadcasts to the shape of the indices. Where an element is named twice, scatter keeps
/// the last value and scatterAdd adds both.
AFAPI void scatter(array& target, std::initializer_list<array> indices, const array& values);
AFAPI void scatterAdd(array& target, std::initializer_list<array> indices, const array& values);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err flashover_gather(af_array* out, af_array x, unsigned count, const af_array* indices);

/* The handle `target` itself changes. */
AFAPI af_err flashover_scatter(af_array target, unsigned count, const af_array* indices,
                               af_array values);
AFAPI af_err flashover_scatter_add(af_array target, unsigned count, const af_array* indices,
                                   af_array values);

AF_END_C
