// Turns a body into kernels for a target.
#pragma once

#include "base/target.hpp"
#include "schedule/body.hpp"

namespace flashover::schedule {

/// Where one word of a launch comes from.
struct Binding {
    enum class Source : uint8_t {
        Number,    // `number`
        Buffer,    // the address of `slot`
        Offset,    // the offset of `slot`, plus `number`
        Quads,     // the same, divided by four
        Constant,  // part `number` of the constant `slot`
    };
    Source source = Source::Number;
    int slot = 0;
    int64_t number = 0;
};

struct Launch {
    const char* pattern = "";
    ir::Kernel kernel;
    std::vector<Binding> words;
    int64_t groups = 0;
    int64_t work = 0;  // roughly, in operations on one lane

    bool fits(const Target& target) const;
};

/// Appends to `slots` any buffers that pass partial results from one launch to the next.
std::vector<Launch> lower(Body body, std::vector<Slot>& slots, const Target& target);

/// The same, but quick for a body like a recent one.
std::vector<Launch> lower_or_reuse(Body body, std::vector<Slot>& slots, const Target& target);

}  // namespace flashover::schedule
