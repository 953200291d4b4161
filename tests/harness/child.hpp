// Other processes, for what would damage or outlast the one that runs the tests.
#pragma once

#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <utility>

namespace harness {

/// A fork of this process that runs `work`. It passes unless that throws or fails an expectation.
class Child {
public:
    explicit Child(const std::function<void()>& work) {
        std::fflush(nullptr);
        id_ = fork();
        if (id_ != 0) return;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm(300);  // a deadlock becomes a failure
        EXPECT_NO_THROW(work());
        std::fflush(nullptr);
        std::_Exit(testing::Test::HasFailure() ? 1 : 0);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() { kill(); }

    testing::AssertionResult passes() {
        const int status = wait();
        return testing::AssertionResult(status == 0) << "the child's status is " << status;
    }

    /// Whether it was still running.
    bool kill() {
        if (id_ > 0) ::kill(id_, SIGKILL);
        return WTERMSIG(wait()) == SIGKILL;
    }

private:
    int wait() {
        int status = -1;
        if (id_ > 0) waitpid(std::exchange(id_, -1), &status, 0);
        return status;
    }

    pid_t id_ = -1;
};

}  // namespace harness
