// Work whose loops, reads or writes follow the data: a search, a ragged sum, a scatter. Unlike a
// Function it runs on single lanes, and its consumers cannot fuse with it.
#pragma once

#include "base/target.hpp"
#include "ir/element.hpp"

#include <functional>

namespace flashover::ir {

/// One integer of any type for each leading axis; later axes take 0. The caller keeps each in
/// range, except that an axis of extent 1 ignores its index, and so broadcasts.
using Indices = SmallVector<Operand>;

/// An element that loops and branches can change.
class Variable {
public:
    Variable(Builder& builder, DType type, int lanes);
    explicit Variable(const Element& first);
    /// An integer or a float, but not a bool.
    explicit Variable(Value first);

    Element get() const;
    Value value() const { return get().real; }
    void set(const Element& value) const;
    void set(Value value) const { set({parts_.type, value}); }

private:
    Element parts_;
};

/// An input, as a function of its indices.
class Source {
public:
    virtual ~Source() = default;

    virtual DType type() const = 0;
    /// Extents are arguments of the kernel, of the same type as Task::index().
    virtual Value extent(int axis) const = 0;
    virtual Element operator()(const Indices& at) const = 0;
};

/// An output. A task may read back what it wrote itself, or what was there before the launch.
class Sink : public Source {
public:
    virtual void set(const Indices& at, const Element& value) const = 0;

    /// Combines `value` into an element that other tasks update too, and returns what it held.
    /// Integers of 32 or 64 bits take any update; f32, f64, c32 and c64 take Add.
    virtual Element update(const Indices& at, Update how, const Element& value) const = 0;
};

/// One point of a procedure's domain. Tasks run in no order, and many at once.
class Task {
public:
    virtual ~Task() = default;

    virtual Builder& builder() const = 0;
    virtual const Target& target() const = 0;

    /// A signed integer wide enough for every array's indices.
    virtual Value index(int axis) const = 0;
    virtual const Source& input(int number) const = 0;
    virtual const Sink& output(int number) const = 0;

    /// A number that is compiled in. Sizes and other values that vary are better as inputs.
    virtual int64_t setting(int number) const = 0;

    /// Any integer, as the type of index().
    Value as_index(const Operand& number) const;

    /// The counter has the type of index().
    void loop(const Operand& begin, const Operand& end,
              const std::function<void(Value)>& body) const;
    void loop_while(const std::function<Value()>& holds, const std::function<void()>& body) const;
    void when(Value condition, const std::function<void()>& then,
              const std::function<void()>& otherwise = {}) const;
};

struct Procedure {
    const char* name;
    int cost;  // of one task, roughly, in additions
    void (*run)(const Task& task);
};

/// A serial filter: it takes one sample, changes the state, and gives one result.
struct Recurrence {
    const char* name;
    Element (*step)(std::span<Element> state, const Element& sample, Elements coefficients);
};

}  // namespace flashover::ir
