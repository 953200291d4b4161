/* Printing, saving, and facts about the library. */
#pragma once

#include <af/defines.h>

typedef enum { AF_ID } af_someenum_t;

#ifdef __cplusplus
namespace af {

class array;

/// Writes the title, the shape and the elements to standard output. The default precision is 4.
AFAPI void print(const char* title, const array& x);
AFAPI void print(const char* title, const array& x, int precision);

/// Give the text to freeHost(). Without `transpose`, each line is a column.
AFAPI const char* toString(const char* title, const array& x, int precision = 4,
                           bool transpose = true);
AFAPI void toString(char** text, const char* title, const array& x, int precision = 4,
                    bool transpose = true);

/// Returns the array's number in the file. A save that fails leaves the earlier arrays whole.
AFAPI int saveArray(const char* key, const array& x, const char* path, bool append = false);

/// By its number, or the first with that key.
AFAPI array readArray(const char* path, unsigned number);
AFAPI array readArray(const char* path, const char* key);

/// The number of the first array with that key, or -1.
AFAPI int readArrayCheck(const char* path, const char* key);

/// The bytes in one element.
AFAPI size_t getSizeOf(dtype type);

/// How many operations may wait in one lazy graph. A length above the first, 512, acts as 512.
AFAPI int getMaxJitLen();
AFAPI void setMaxJitLen(int length);

/// The sample function of ArrayFire's guide for contributors, which gives `x + x`.
using SomeEnum = af_someenum_t;
AFAPI array exampleFunction(const array& x, af_someenum_t unused);

/// Prints an expression under its own text, with an optional precision.
#define af_print(...) af::print(AF_FIRST_AS_TEXT(__VA_ARGS__, 0), __VA_ARGS__)
#define AF_FIRST_AS_TEXT(first, ...) #first

}  // namespace af
#endif

AF_BEGIN_C

/* As af::print() and af::toString(). Give the text to af_free_host. */
AFAPI af_err af_print_array(af_array x);
AFAPI af_err af_print_array_gen(const char* title, af_array x, int precision);
AFAPI af_err af_array_to_string(char** text, const char* title, af_array x, int precision,
                                bool transpose);

/* As af::saveArray(), af::readArray() and af::readArrayCheck(). */
AFAPI af_err af_save_array(int* number, const char* key, af_array x, const char* path, bool append);
AFAPI af_err af_read_array_index(af_array* out, const char* path, unsigned number);
AFAPI af_err af_read_array_key(af_array* out, const char* path, const char* key);
AFAPI af_err af_read_array_key_check(int* number, const char* path, const char* key);

/* The version of ArrayFire's interface, and of Flashover itself. */
AFAPI af_err af_get_version(int* major, int* minor, int* patch);
AFAPI const char* af_get_revision(void);

AFAPI af_err af_get_size_of(size_t* size, af_dtype type);
AFAPI af_err af_get_max_jit_len(int* length);
AFAPI af_err af_set_max_jit_len(int length);
AFAPI af_err af_example_function(af_array* out, af_array x, af_someenum_t unused);

/* Accepted and ignored: a message names its cause, and never holds a stack trace. */
AFAPI af_err af_set_enable_stacktrace(int is_enabled);

AF_END_C
