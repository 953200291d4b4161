/* Choosing a backend. Each thread has its own choice, and an array stays where it was made. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
namespace af {

class array;

/// Fails, with the reason, if that backend is not present.
AFAPI void setBackend(Backend backend);

/// The calling thread's choice.
AFAPI Backend getActiveBackend();

/// The backends present, as their numbers added together.
AFAPI int getAvailableBackends();

/// How many backends are present.
AFAPI unsigned getBackendCount();

/// Where an array lies.
AFAPI Backend getBackendId(const array& x);
AFAPI int getDeviceId(const array& x);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_set_backend(af_backend backend);
AFAPI af_err af_get_active_backend(af_backend* backend);
AFAPI af_err af_get_available_backends(int* backends);
AFAPI af_err af_get_backend_count(unsigned* count);
AFAPI af_err af_get_backend_id(af_backend* backend, af_array x);
AFAPI af_err af_get_device_id(int* device, af_array x);

AF_END_C
