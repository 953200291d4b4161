/* ArrayFire's interface, as Flashover implements it. Flashover is independent of ArrayFire's
 * makers. */
#pragma once

#include <af/algorithm.h>
#include <af/arith.h>
#include <af/array.h>
#include <af/backend.h>
#include <af/blas.h>
#include <af/constants.h>
#include <af/data.h>
#include <af/device.h>
#include <af/exception.h>
#include <af/image.h>
#include <af/index.h>
#include <af/random.h>
#include <af/seq.h>
#include <af/signal.h>
#include <af/statistics.h>
#include <af/util.h>
#include <af/version.h>
