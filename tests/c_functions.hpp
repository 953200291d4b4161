// Every C function with arguments that it accepts, for tests that change one thing about a call.
//
// An argument is written as a word, whose meaning depends on its parameter's type:
//
//   3  0.5  nan       a number, a flag or an enum
//   8x8  s32:8        an array, of f32 unless it says otherwise; or a list of lengths
//   event  cell       one of the things that c_calls.cpp knows how to make
//   &8x8              the address of a list of such handles
//   >  >event         a place for a result, which is an array or a plain value unless it is named
//
// Places for results can be left out. So can the last arguments: they are 0, or 8x8 for a handle.
// A word may end with marks:
//
//   ?   null is allowed too
//   ~   a number may be negative, an enum anything, and an array on another device
//   !   the library must take it on trust: an address, the length of memory, a count of rounds
#pragma once

#include "harness/values.hpp"

#include <deque>

namespace c_api {

enum class Kind { Flag, Enum, Signed, Unsigned, Real, Handle, Input, Result, HandleResult };

struct Parameter {
    Kind kind;
    int bytes;
    std::string word, marks;

    bool has(char mark) const { return marks.find(mark) != std::string::npos; }
    bool is_array() const;
};

struct Function {
    std::string name;
    std::vector<Parameter> parameters;

    /// A real number is passed as the bits of a double.
    af_err (*invoke)(void (*address)(), const uint64_t* arguments);
    void (*address)();

    /// False for those of another backend, and for those of windows if they were left out.
    bool is_available() const;
};

const std::vector<Function>& functions();

/// Settings and files that the calls need. It restores what they may change.
class Surroundings;
std::shared_ptr<Surroundings> prepare_calls();

/// One call and everything made for it. Beyond the words above, it takes `null`, `invented`, and
/// the prefixes `released:`, `elsewhere:`, `lazy:` and `wild:`.
class Call {
public:
    explicit Call(const Function& function);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    af_err run();

    /// Computes the arrays that it gave or changed, unless they are large.
    af_err evaluate();
    std::vector<af::array> arrays() const;

    /// After a failure: the message is useful, and no result or input has changed.
    testing::AssertionResult failed_cleanly(af_err code) const;

private:
    uint64_t make(const Parameter& parameter);
    void* make_handle(const std::string& word);

    struct Place {
        std::vector<uint64_t> words;
        std::string holds;  // what kind of handle, if any
    };

    Function function_;
    std::vector<uint64_t> arguments_;
    std::deque<Place> places_;
    std::deque<std::array<void*, 5>> lists_;
    std::deque<std::array<dim_t, 4>> lengths_;
    std::vector<std::pair<af_array, harness::Table>> inputs_;
    std::vector<std::function<void()>> cleanups_;
};

}  // namespace c_api
