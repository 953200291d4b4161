/* A memory manager of your own, in place of Flashover's pool.
 *
 * Callbacks may come from any thread, with no lock held. During each, the device that it concerns
 * is the active one. Only `alloc` and `unlock` are required. */
#pragma once

#include <af/defines.h>
#include <af/event.h>

typedef void* af_memory_manager;

AF_BEGIN_C

/* The first is called once when the manager is set, the second for each device when it is unset. */
typedef af_err (*af_memory_manager_initialize_fn)(af_memory_manager manager);
typedef af_err (*af_memory_manager_shutdown_fn)(af_memory_manager manager);

/* Flashover asks for bytes, as one axis of elements of size 1. An address must be a multiple of
 * 64, as those of af_memory_manager_native_alloc are. */
typedef af_err (*af_memory_manager_alloc_fn)(af_memory_manager manager, void** memory,
                                             int user_lock, unsigned rank, dim_t* dims,
                                             unsigned element_size);

/* Flashover has finished with the memory. Work in the queue may still use it, so it is free for
 * reuse on the same device, or for af_memory_manager_native_free. */
typedef af_err (*af_memory_manager_unlock_fn)(af_memory_manager manager, void* memory,
                                              int user_unlock);

/* The program has locked or unlocked the memory. It is never given back while locked. */
typedef af_err (*af_memory_manager_user_lock_fn)(af_memory_manager manager, void* memory);
typedef af_err (*af_memory_manager_user_unlock_fn)(af_memory_manager manager, void* memory);

/* For af_device_gc and af_print_mem_info. */
typedef af_err (*af_memory_manager_signal_memory_cleanup_fn)(af_memory_manager manager);
typedef af_err (*af_memory_manager_print_info_fn)(af_memory_manager manager, char* title,
                                                  int device);

/* For afcl_add_device_context and afcl_delete_device_context. */
typedef void (*af_memory_manager_add_memory_management_fn)(af_memory_manager manager, int device);
typedef void (*af_memory_manager_remove_memory_management_fn)(af_memory_manager manager,
                                                              int device);

/* Accepted but never called: Flashover tracks sizes and locks, and bounds its graphs, itself. */
typedef af_err (*af_memory_manager_allocated_fn)(af_memory_manager manager, size_t* bytes,
                                                 void* memory);
typedef af_err (*af_memory_manager_is_user_locked_fn)(af_memory_manager manager, int* is_locked,
                                                      void* memory);
typedef af_err (*af_memory_manager_get_memory_pressure_fn)(af_memory_manager manager,
                                                           float* pressure);
typedef af_err (*af_memory_manager_jit_tree_exceeds_memory_pressure_fn)(af_memory_manager manager,
                                                                        int* exceeds, size_t bytes);

/* Releasing a manager unsets it first. */
AFAPI af_err af_create_memory_manager(af_memory_manager* out);
AFAPI af_err af_release_memory_manager(af_memory_manager manager);

/* For every device of the active backend. Arrays keep the memory that they have. */
AFAPI af_err af_set_memory_manager(af_memory_manager manager);
AFAPI af_err af_set_memory_manager_pinned(af_memory_manager manager);
AFAPI af_err af_unset_memory_manager(void);
AFAPI af_err af_unset_memory_manager_pinned(void);

/* A pointer and a number (at first 1) that the manager keeps for your callbacks. */
AFAPI af_err af_memory_manager_get_payload(af_memory_manager manager, void** payload);
AFAPI af_err af_memory_manager_set_payload(af_memory_manager manager, void* payload);
AFAPI af_err af_memory_manager_get_memory_pressure_threshold(af_memory_manager manager,
                                                             float* threshold);
AFAPI af_err af_memory_manager_set_memory_pressure_threshold(af_memory_manager manager,
                                                             float threshold);

/* Memory straight from the active device's driver; pinned memory if the manager is set for that. */
AFAPI af_err af_memory_manager_native_alloc(af_memory_manager manager, void** memory, size_t bytes);
AFAPI af_err af_memory_manager_native_free(af_memory_manager manager, void* memory);
AFAPI af_err af_memory_manager_get_active_device_id(af_memory_manager manager, int* device);
AFAPI af_err af_memory_manager_get_max_memory_size(af_memory_manager manager, size_t* bytes,
                                                   int device);

// clang-format off
#define AF_FOR_EACH_MEMORY_CALLBACK(X) \
    X(initialize) X(shutdown) X(alloc) X(unlock) X(user_lock) X(user_unlock) \
    X(signal_memory_cleanup) X(print_info) X(add_memory_management) X(remove_memory_management) \
    X(allocated) X(is_user_locked) X(get_memory_pressure) X(jit_tree_exceeds_memory_pressure)
// clang-format on

/* A setter for each callback, such as af_memory_manager_set_alloc_fn. */
#define AF_DECLARE_SETTER(name)                                               \
    AFAPI af_err af_memory_manager_set_##name##_fn(af_memory_manager manager, \
                                                   af_memory_manager_##name##_fn callback);
AF_FOR_EACH_MEMORY_CALLBACK(AF_DECLARE_SETTER)
#undef AF_DECLARE_SETTER

AF_END_C
