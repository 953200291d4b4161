// Printing, saving, and facts about the library.
#include "api/c/boundary.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/files/archive.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sparse/sparse.hpp"
#include "plan/host.hpp"
#include "plan/pending.hpp"

#include <af/array.h>
#include <af/util.h>
#include <iostream>

using namespace flashover;
using namespace flashover::api;

namespace {

thread_local bool is_manual = false;

std::string to_path(const char* path) { return &required(path, "the path"); }
std::string to_key(const char* key) { return &required(key, "the key"); }

std::string format_element(const Number& number, int precision) {
    const std::complex<double> value = number.value();
    if (is_complex(number.type()))
        return fmt::format("({:.{}f},{:.{}f})", value.real(), precision, value.imag(), precision);
    if (is_floating(number.type())) return fmt::format("{:.{}f}", value.real(), precision);
    // A double would lose the last digits of a 64-bit integer.
    if (number.type() == DType::S64) return std::to_string(static_cast<int64_t>(number.bits(0)));
    return number.type() == DType::U64 ? std::to_string(number.bits(0))
                                       : fmt::format("{:.0f}", value.real());
}

std::string format_array(const std::string& title, const Array& x, int precision, bool transpose) {
    if (precision < 0 || precision > 1000)
        fail(Cause::Argument, "the precision {} is not from 0 to 1000", precision);
    std::string text = fmt::format("{}\n{}\n", title, to_string(x.shape()));
    if (x.is_empty()) return text + "<empty>\n";
    const Array lines = transpose ? ops::transpose(x) : x;
    const int size = size_of(x.type()), axes = used_axes(lines);
    std::vector<std::byte> bytes(x.elements() * size);
    plan::to_host(lines, bytes.data());
    for (int64_t done = 1; done <= x.elements(); ++done) {
        text += fmt::format(
            "{:>{}} ", format_element(Number::read(x.type(), &bytes[(done - 1) * size]), precision),
            precision + 6);
        // Each axis that has just ended ends a line.
        for (int64_t axis = 0, block = 1; axis < axes && done % (block *= lines.shape()[axis]) == 0;
             ++axis)
            text += '\n';
    }
    return text;
}

/// A sparse array is shown as its three parts, since its dense form may not fit in memory.
std::string format_handle(const char* title, af_array x, int precision, bool transpose) {
    const std::string name = title != nullptr ? title : "No Name Array";
    const ops::Sparse* matrix = find_sparse(x);
    if (matrix == nullptr) return format_array(name, get(x), precision, transpose);
    auto part = [&](const char* label, const Array& items) {
        return format_array(name + label, as_column(items), precision, transpose);
    };
    constexpr std::array formats{"CSR", "CSC", "COO"};
    return fmt::format("{}\nStorage Format : AF_STORAGE_{}\n{}\n", name,
                       formats[static_cast<int>(matrix->format())], to_string(outline(x).shape())) +
           part(": Values", matrix->values()) + part(": RowIdx", matrix->row_indices()) +
           part(": ColIdx", matrix->column_indices());
}

}  // namespace

af_err af_print_array(af_array x) {
    return guard(__func__, [&] { std::cout << format_handle(nullptr, x, 4, true) << std::flush; });
}

af_err af_print_array_gen(const char* title, af_array x, int precision) {
    return guard(__func__,
                 [&] { std::cout << format_handle(title, x, precision, true) << std::flush; });
}

af_err af_array_to_string(char** text, const char* title, af_array x, int precision,
                          bool transpose) {
    return give(__func__, text,
                [&] { return to_host_string(format_handle(title, x, precision, transpose)); });
}

af_err af_save_array(int* number, const char* key, af_array x, const char* path, bool append) {
    return give(__func__, number,
                [&] { return ops::save_array(to_path(path), to_key(key), get(x), append); });
}

af_err af_read_array_index(af_array* out, const char* path, unsigned number) {
    return give(__func__, out,
                [&] { return ops::read_array(active_device(), to_path(path), number); });
}

af_err af_read_array_key(af_array* out, const char* path, const char* key) {
    return give(__func__, out,
                [&] { return ops::read_array(active_device(), to_path(path), to_key(key)); });
}

af_err af_read_array_key_check(int* number, const char* path, const char* key) {
    return give(__func__, number, [&] { return ops::find_array(to_path(path), to_key(key)); });
}

af_err af_example_function(af_array* out, af_array x, af_someenum_t) {
    return give(__func__, out, [&] { return ops::add(get(x), get(x)); });
}

af_err af_set_enable_stacktrace(int) { return AF_SUCCESS; }

af_err af_set_manual_eval_flag(bool flag) {
    is_manual = flag;
    return AF_SUCCESS;
}

af_err af_get_manual_eval_flag(bool* flag) {
    return give(__func__, flag, [] { return is_manual; });
}

af_err af_get_max_jit_len(int* length) {
    return give(__func__, length, [] { return plan::pending_node_limit().load(); });
}

af_err af_set_max_jit_len(int length) {
    return guard(__func__, [&] {
        if (length < 1) fail(Cause::Argument, "the length {} is not positive", length);
        plan::pending_node_limit() = length;
    });
}

af_err af_get_version(int* major, int* minor, int* patch) {
    return guard(__func__, [&] {
        std::tie(required(major), required(minor), required(patch)) =
            std::tuple(AF_VERSION_MAJOR, AF_VERSION_MINOR, AF_VERSION_PATCH);
    });
}

const char* af_get_revision() { return "Flashover " FLASHOVER_VERSION; }

af_err af_get_size_of(size_t* size, af_dtype type) {
    return give(__func__, size, [&] { return size_of(to_type(type)); });
}
