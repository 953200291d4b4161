/* Points in a device's queue, which the host or another device can wait for. */
#pragma once

#include <af/defines.h>

typedef void* af_event;

#ifdef __cplusplus
namespace af {

/// A point in one device's queue.
class AFAPI event {
public:
    event();

    /// Takes over a handle.
    event(af_event handle);

    event(event&& other) noexcept;
    event& operator=(event&& other) noexcept;
    ~event();

    af_event get() const;

    /// Stands for all that the active device has launched so far. It evaluates nothing.
    void mark();

    /// What the active device launches from now on comes after the mark.
    void enqueue();

    /// Waits for the mark. An event that was never marked has nothing to wait for.
    void block() const;

private:
    af_event handle_ = nullptr;
};

}  // namespace af
#endif

AF_BEGIN_C

/* As the members of af::event. */
AFAPI af_err af_create_event(af_event* out);
AFAPI af_err af_delete_event(af_event event);
AFAPI af_err af_mark_event(af_event event);
AFAPI af_err af_enqueue_wait_event(af_event event);
AFAPI af_err af_block_event(af_event event);

AF_END_C
