/* The CPU's threads, and counts of the library's work. */
#pragma once

#include <af/defines.h>

/* What af::getStatistics() gives. */
typedef struct flashover_statistics {
    dim_t kernels;      /* loaded by this process, whether compiled or found on disk */
    dim_t compilations; /* of those, the ones not found on disk */
    dim_t launches;
    dim_t peak_bytes; /* the most that arrays and temporaries took on the active device */
} flashover_statistics;

#ifdef __cplusplus
namespace af {

/// How many threads the CPU backend uses. Zero restores the default. Results do not depend on it.
AFAPI void setThreadCount(int count);
AFAPI int getThreadCount();

/// Counts since the process began.
AFAPI flashover_statistics getStatistics();

/// Starts `peak_bytes` again from what is in use now.
AFAPI void resetPeakMemory();

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err flashover_set_thread_count(int count);
AFAPI af_err flashover_get_thread_count(int* count);
AFAPI af_err flashover_get_statistics(flashover_statistics* statistics);
AFAPI af_err flashover_reset_peak_memory(void);

AF_END_C
