// Drivers and vendor libraries load on first use, so that one build runs with or without them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace flashover {

/// Stays loaded until the process ends.
class Library {
public:
    /// Loads the first of `names` that exists. The error says what it is for.
    Library(const std::vector<std::string>& names, const char* purpose);

    const std::string& name() const { return name_; }
    bool has(const char* symbol) const;

    /// Converts to any function pointer.
    struct Symbol {
        void* address;
        template <typename Function>
        operator Function*() const {
            return reinterpret_cast<Function*>(address);
        }
    };

    Symbol operator[](const std::string& symbol) const;

private:
    void* handle_ = nullptr;
    std::string name_;
};

/// One of Flashover's optional parts, from the folder `flashover` beside this library.
Library load_plugin(const std::string& name, const char* purpose);

}  // namespace flashover
