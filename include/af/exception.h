/* Errors. A C function that fails returns a code and leaves its outputs alone; C++ throws. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
#include <exception>
#include <ostream>
#endif

#ifdef __cplusplus
namespace af {

/// What C++ functions throw. what() names the function, the cause and the values.
class AFAPI exception : public std::exception {
public:
    exception();
    exception(const char* message);
    exception(const char* file, unsigned line, af_err code);
    exception(const char* message, const char* file, unsigned line, af_err code);
    exception(const char* message, const char* function, const char* file, unsigned line,
              af_err code);

    /// The message is kept as it is.
    exception(const char* message, af_err code);

    /// The code that the C function returned.
    af_err err() const { return code_; }

    const char* what() const noexcept override { return message_; }

    friend std::ostream& operator<<(std::ostream& stream, const exception& error) {
        return stream << error.what();
    }

private:
    char message_[1024];
    af_err code_;
};

}  // namespace af
#endif

AF_BEGIN_C

/* This thread's latest message, for af_free_host(). `length` may be null. */
AFAPI void af_get_last_error(char** message, dim_t* length);

/* A few words for a code. The text is never freed. */
AFAPI const char* af_err_to_string(af_err code);

AF_END_C
