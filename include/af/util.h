/* Printing, and facts about the library. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
namespace af {

class array;

AFAPI void print(const char* title, const array& x);
AFAPI void print(const char* title, const array& x, int precision);

/// Give the text to freeHost(). Without `transpose`, each line is a column.
AFAPI const char* toString(const char* title, const array& x, int precision = 4,
                           bool transpose = true);
AFAPI void toString(char** text, const char* title, const array& x, int precision = 4,
                    bool transpose = true);

AFAPI size_t getSizeOf(dtype type);

/// Prints an expression under its own text, with an optional precision.
#define af_print(...) af::print(AF_FIRST_AS_TEXT(__VA_ARGS__, 0), __VA_ARGS__)
#define AF_FIRST_AS_TEXT(first, ...) #first

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_print_array(af_array x);
AFAPI af_err af_print_array_gen(const char* title, af_array x, int precision);
AFAPI af_err af_array_to_string(char** text, const char* title, af_array x, int precision,
                                bool transpose);

/* The version of ArrayFire's interface, and of Flashover itself. */
AFAPI af_err af_get_version(int* major, int* minor, int* patch);
AFAPI const char* af_get_revision(void);

AFAPI af_err af_get_size_of(size_t* size, af_dtype type);

AF_END_C
