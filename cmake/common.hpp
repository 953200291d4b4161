// What most sources include, to be parsed once: by the compiler, and by clang-tidy.
#include <boost/container/small_vector.hpp>
#include <boost/intrusive/list.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <complex>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>
