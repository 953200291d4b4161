/* ArrayFire's interface, as Flashover implements it. Flashover is independent of ArrayFire's
 * makers. */
#pragma once

#include <af/algorithm.h>
#include <af/arith.h>
#include <af/array.h>
#include <af/backend.h>
#include <af/blas.h>
#include <af/compatible.h>
#include <af/constants.h>
#include <af/data.h>
#include <af/device.h>
#include <af/event.h>
#include <af/exception.h>
#include <af/features.h>
#include <af/gfor.h>
#include <af/graphics.h>
#include <af/image.h>
#include <af/index.h>
#include <af/lapack.h>
#include <af/memory.h>
#include <af/ml.h>
#include <af/random.h>
#include <af/seq.h>
#include <af/signal.h>
#include <af/sparse.h>
#include <af/statistics.h>
#include <af/timing.h>
#include <af/util.h>
#include <af/version.h>
#include <af/vision.h>
