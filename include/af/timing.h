/* Clocks, in seconds. Work is lazy, so time only what has been evaluated. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
#include <sys/time.h>

namespace af {

/// A moment on a clock that never goes back. It does not wait for the device: call sync() first.
struct AFAPI timer {
    timeval val;

    /// Now, which is also kept as this thread's latest start.
    static timer start();

    /// The seconds since a moment.
    static double stop(timer since);

    /// Since this thread's latest start().
    static double stop();
};

/// The typical time of one call, with the wait for the device. It makes many calls.
AFAPI double timeit(void (*function)());

}  // namespace af
#endif
