// libpng and libjpeg report errors by longjmp.
#pragma once

#include "base/error.hpp"

#include <array>
#include <csetjmp>

namespace flashover::ops {

struct Failure {
    std::jmp_buf resume{};
    std::array<char, 256> message{};

    /// `calls` must make nothing that has a destructor, because the jump would skip it.
    template <typename Calls>
    void attempt(Calls calls) {
        if (setjmp(resume) != 0) fail(Cause::File, "{}", message.data());
        calls();
    }

    [[noreturn]] void abandon(std::string_view reason) {
        message[reason.copy(message.data(), message.size() - 1)] = '\0';
        std::longjmp(resume, 1);
    }
};

}  // namespace flashover::ops
