// Drivers do not survive `fork`, nor compilers `exit`. These turn the hang or crash into an error.
#pragma once

namespace flashover::runtime {

/// Remembers which process started a driver.
class DriverOwner {
public:
    DriverOwner();

    /// Throws in a child that was forked since.
    void require(const char* driver) const;

private:
    int forks_;
};

/// Held while a compiler is in use. `exit` waits for it before it runs that compiler's destructors,
/// and from then on making one throws.
class CompilerUse {
public:
    CompilerUse();
    CompilerUse(const CompilerUse&) = delete;
    CompilerUse& operator=(const CompilerUse&) = delete;
    ~CompilerUse();
};

}  // namespace flashover::runtime
