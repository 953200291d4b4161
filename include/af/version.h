/* The version of ArrayFire whose interface these headers follow. */
#pragma once

#define AF_VERSION "3.10.0"
#define AF_VERSION_MAJOR 3
#define AF_VERSION_MINOR 10
#define AF_VERSION_PATCH 0
#define AF_API_VERSION_CURRENT 310
