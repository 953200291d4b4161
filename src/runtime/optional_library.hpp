#pragma once

#include "base/error.hpp"

namespace flashover::runtime {

/// The one `Functions`, whose constructor loads a library; null if that is not installed.
template <typename Functions>
Functions* load_if_installed() {
    static Functions* const only = []() -> Functions* {
        try {
            return new Functions;
        } catch (const Error&) {
            return nullptr;
        }
    }();
    return only;
}

}  // namespace flashover::runtime
