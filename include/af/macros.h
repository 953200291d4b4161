/* Lines on standard output that say where they came from, for debugging. */
#pragma once

#include <af/device.h>
#include <stdio.h>

/* Takes what printf takes, and ends the line. */
#ifndef AF_MSG
#define AF_MSG(...) ((void)(printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), puts("")))
#endif

/* The active device's memory, under a title. */
#define AF_MEM_INFO(title)                                                              \
    do {                                                                                \
        size_t af_counts[4] = {0, 0, 0, 0};                                             \
        if (af_device_mem_info(af_counts, af_counts + 1, af_counts + 2, af_counts + 3)) \
            AF_MSG("%s: the device did not answer", title);                             \
        else                                                                            \
            AF_MSG("%s: %zu bytes held in %zu buffers, %zu bytes used in %zu", title,   \
                   af_counts[0], af_counts[1], af_counts[2], af_counts[3]);             \
    } while (0)
