/* Loops whose rounds all run at once, as a batch along axis 3. */
#pragma once

#include <af/defines.h>
#include <af/seq.h>

#ifdef __cplusplus
namespace af {

class array;

/// Whether this thread is inside a gfor. Operands broadcast in either case.
AFAPI bool gforGet();
AFAPI void gforSet(bool is_inside);
AFAPI bool gforToggle();

/// `gfor(seq i, n) c(span, i) = a(span, i) * b;` runs its body once. The arguments after the first
/// are those of a seq.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declaration
#define gfor(variable, ...) for (variable = af::seq(af::seq(__VA_ARGS__), true); af::gforToggle();)

/// Calls `function` as if inside a gfor.
using batchFunc_t = array (*)(const array&, const array&);
AFAPI array batchFunc(const array& a, const array& b, batchFunc_t function);

}  // namespace af
#endif
