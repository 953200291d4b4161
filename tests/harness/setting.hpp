#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace harness {

/// Sets or clears an environment variable for a while.
class Setting {
public:
    Setting(const char* name, const char* value) : name_(name) {
        if (const char* before = std::getenv(name)) before_ = before;
        set(value);
    }
    Setting(const Setting&) = delete;
    Setting& operator=(const Setting&) = delete;
    ~Setting() { set(before_ ? before_->c_str() : nullptr); }

private:
    void set(const char* value) { value == nullptr ? unsetenv(name_) : setenv(name_, value, 1); }

    const char* name_;
    std::optional<std::string> before_;
};

}  // namespace harness
