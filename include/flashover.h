/* What Flashover adds to ArrayFire's interface. */
#pragma once

#include <arrayfire.h>
#include <flashover/devices.h>
#include <flashover/images.h>
#include <flashover/indexing.h>
#include <flashover/linear.h>
#include <flashover/runtime.h>
