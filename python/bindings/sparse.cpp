// Sparse matrices, whose rows are the same in Python and the core. A dense matrix of Python's is
// the core's transpose, so the sparse side is turned to meet it, which moves nothing.
#include "ops/sparse/sparse.hpp"
#include "bindings.hpp"
#include "ops/elementwise/elementwise.hpp"

#include <nanobind/stl/vector.h>

namespace flashover::python {
namespace {

using ops::Sparse;

const Sparse& usable(const Sparse& matrix) {
    require_usable(matrix.values().device());
    return matrix;
}

/// The format that a transpose has.
ops::Format turned(ops::Format format) {
    using enum ops::Format;
    return format == Csr ? Csc : format == Csc ? Csr : Coo;
}

const Part part([](nb::module_& core) {
    nb::enum_<ops::Format>(core, "Format")
        .value("csr", ops::Format::Csr)
        .value("csc", ops::Format::Csc)
        .value("coo", ops::Format::Coo);
    nb::class_<Sparse>(core, "Sparse")
        .def_prop_ro("format", &Sparse::format)
        .def_prop_ro("rows", &Sparse::rows)
        .def_prop_ro("columns", &Sparse::columns)
        .def("parts",
             [](const Sparse& self) {
                 return std::vector{self.values(), self.row_indices(), self.column_indices()};
             })
        .def("transposed", &Sparse::transposed)
        .def("converted", released([](const Sparse& self, ops::Format format) {
                 return usable(self).transposed().converted(turned(format)).transposed();
             }))
        .def("with_values",
             released([](const Sparse& self, One values) { return self.with_values(values); }))
        .def("to_dense",
             released([](const Sparse& self) { return usable(self).transposed().to_dense(); }))
        .def("at_entries", released([](const Sparse& self, One dense) {
                 return ops::at_entries(self.transposed(), dense);
             }))
        .def("times_rows", released([](const Sparse& self, One x) { return ops::matmul(self, x); }))
        .def("times", released([](const Sparse& self, const Sparse& other) {
                 return ops::matmul(usable(self), other);
             }))
        .def("times_each", released([](const Sparse& self, const Sparse& other) {
                 return ops::combine_both(ops::multiply, usable(self), other);
             }))
        .def("plus", released([](const Sparse& self, const Sparse& other) {
                 return ops::combine_either(ops::add, usable(self), other);
             }));
    core.def("sparse_from_parts", released([](ops::Format format, int64_t height, int64_t width,
                                              One values, One rows, One columns) {
                 return Sparse(format, height, width, values, rows, columns);
             }));
    core.def("sparse_from_dense", released([](One x, ops::Format format) {
                 return ops::to_sparse(x, turned(format)).transposed();
             }));
});

}  // namespace
}  // namespace flashover::python
