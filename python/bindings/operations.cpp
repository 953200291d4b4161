// The core's operations, with Python's axes. The package checks the rest of their arguments.
#include "bindings.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/factors.hpp"
#include "ops/linear/matmul.hpp"
#include "ops/linear/norm.hpp"
#include "ops/linear/solve.hpp"
#include "ops/linear/spectra.hpp"
#include "ops/random/random.hpp"
#include "ops/reduce/moments.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/assemble.hpp"
#include "ops/shape/diagonals.hpp"
#include "ops/shape/indexing.hpp"
#include "ops/signal/fourier.hpp"
#include "ops/sort/search.hpp"
#include "ops/sort/sort.hpp"
#include "plan/views.hpp"

#include <nanobind/stl/vector.h>

namespace flashover::python {
namespace {

using Several = std::vector<Array>;

/// For an axis that the package has already checked, and counts from the front.
int turned(One x, int axis) { return x.rank() - 1 - axis; }

Array reduce(const std::function<Array(One, const Axes&)>& fold, Array x, nb::handle axis,
             bool keeps_axes) {
    require_usable(x.device());
    Axes axes = core_axes(axis, x.rank());
    Shape shape;
    for (int own = 0; own < x.rank(); ++own) {
        const bool is_folded = std::ranges::binary_search(axes, own);
        if (keeps_axes || !is_folded) shape.push_back(is_folded ? 1 : x.extent(own));
    }
    const WithoutGil release;
    if (axes.empty()) {
        Shape longer = x.shape();
        longer.push_back(1);
        axes.push_back(x.rank());
        x = plan::reshape(x, longer);
    }
    return plan::reshape(fold(x, axes), shape);
}

void bind_reductions(nb::module_& core) {
    using Plain = std::pair<const char*, Array (*)(One, const Axes&)>;
    for (const Plain& one : std::initializer_list<Plain>{{"sum", ops::sum},
                                                         {"prod", ops::product},
                                                         {"mean", ops::mean},
                                                         {"any", ops::any},
                                                         {"all", ops::all},
                                                         {"min", ops::strict_least},
                                                         {"max", ops::strict_greatest},
                                                         {"argmin", ops::place_of_least},
                                                         {"argmax", ops::place_of_greatest}})
        core.def(
            one.first,
            [fold = one.second](One x, nb::handle axis, bool keeps) {
                return reduce(fold, x, axis, keeps);
            },
            "x"_a, "axis"_a.none(), "keepdims"_a);
    using Tuned = std::pair<const char*, Array (*)(One, const Axes&, double)>;
    for (const Tuned& one : {Tuned{"var", ops::variance}, Tuned{"vector_norm", ops::vector_norm}})
        core.def(
            one.first,
            [fold = one.second](One x, nb::handle axis, bool keeps, double setting) {
                return reduce([&](One y, const Axes& axes) { return fold(y, axes, setting); }, x,
                              axis, keeps);
            },
            "x"_a, "axis"_a.none(), "keepdims"_a, "setting"_a);
    core.def("scan", released([](One x, int axis, bool multiplies, bool is_exclusive) {
                 return ops::scan(x, turned(x, axis),
                                  multiplies ? ops::Running::Product : ops::Running::Sum,
                                  is_exclusive ? ops::Prefix::Exclusive : ops::Prefix::Inclusive);
             }));
    core.def("sort", released([](One x, int axis, bool descends, bool wants_places) {
                 const auto order = descends ? ops::Order::Descending : ops::Order::Ascending;
                 if (!wants_places) return ops::sort(x, turned(x, axis), order);
                 return ops::cast(ops::sort_with_places(x, turned(x, axis), order).places,
                                  DType::S64);
             }));
    core.def("count_before", released(ops::count_before));
    core.def("flat_nonzero", released(ops::where), "x"_a, "dtype"_a = DType::S64);
}

void bind_shapes(nb::module_& core) {
    core.def("reshape", released(ops::reshape));
    core.def("broadcast", released([](One x, const Shape& shape) {
                 if (broadcast_shapes(shape, x.shape()) != shape)
                     fail(Cause::Size, "the shape {} does not broadcast to {}",
                          to_string(x.shape()), to_string(shape));
                 return plan::broadcast(x, shape);
             }));
    core.def("copy", released(ops::independent_copy));
    core.def("permute", released([](One x, const Shape& order) {
                 Axes axes;
                 for (int64_t axis : order) axes.push_back(turned(x, static_cast<int>(axis)));
                 return ops::permute(x, axes);
             }));
    core.def("transpose", released(ops::transpose));
    core.def("tile", released(ops::tile));
    core.def("shift", released(ops::shift));
    core.def("join", released([](const Several& parts, int axis) {
                 require_usable(parts.at(0).device());
                 return ops::join(parts, turned(parts[0], axis));
             }));
    core.def("pad_end", released([](One x, const Shape& widths) {
                 return ops::pad(x, {}, widths, ops::Edge::Zero);
             }));
    core.def("flat_index", ops::flat_index);
    core.def("diagonal", released([](One x, int64_t offset) { return ops::diagonal(x, -offset); }));
    core.def("lookup", released([](One x, One indices, int axis) {
                 return ops::lookup(x, indices, turned(x, axis));
             }));
    core.def("gather", released([](One x, const Several& indices) {
                 return ops::gather(x, {indices.rbegin(), indices.rend()});
             }));
}

/// The core's matrices are the transposes of Python's. Its vectors come back as rows.
void bind_matrices(nb::module_& core) {
    using ops::transpose;
    core.def("matmul", released([](One a, One b) { return ops::matmul(b, a); }));
    core.def("dot", released([](One a, One b) {
                 const Array sums = ops::dot(ops::conjugate(a), b, 0);
                 return plan::reshape(sums, {sums.shape().begin() + 1, sums.shape().end()});
             }));
    core.def("inverse", released(ops::inverse));
    core.def("determinant", released(ops::determinant));
    core.def("solve", released([](One a, One b) {
                 return transpose(ops::solve(transpose(a), transpose(b)));
             }));
    core.def("lu_of_transpose", released([](One x) {
                 const ops::Lu found = ops::lu(x);
                 return Several{found.factors, found.swaps};
             }));
    core.def("cholesky", released([](One x, bool is_upper) {
                 const auto [factor, status] = ops::cholesky(x, !is_upper);
                 return ops::nan_unless(ops::logical_not(status), ops::keep(factor, {!is_upper}));
             }));
    core.def("qr", released([](One x, int64_t inner) {
                 const ops::Qr found = ops::qr(transpose(x));
                 return Several{transpose(found.q(inner)), transpose(found.r(inner))};
             }));
    core.def("svd", released([](One x, bool wants_vectors, bool are_full) {
                 const ops::Vectors vectors = are_full ? ops::Vectors::Full : ops::Vectors::Thin;
                 const ops::Svd found = ops::svd(x, wants_vectors ? vectors : ops::Vectors::None);
                 return Several{found.right, found.values, found.left};
             }));
    core.def("eigen", released([](One x, bool is_hermitian, bool wants_vectors) {
                 const ops::Eigen found = (is_hermitian ? ops::symmetric_eigen : ops::eigen)(
                     transpose(x), wants_vectors);
                 return Several{found.values, transpose(found.vectors)};
             }));
}

void bind_transforms(nb::module_& core) {
    core.def("fourier", released([](One x, int rank, bool is_inverse, double scale) {
                 return ops::fourier(x, rank,
                                     is_inverse ? ops::Direction::Inverse : ops::Direction::Forward,
                                     scale);
             }));
    core.def("real_fourier", released(ops::real_fourier));
    core.def("inverse_real_fourier", released(ops::inverse_real_fourier));
}

void bind_random(nb::module_& core) {
    using Engine = ops::RandomEngine;
    nb::class_<Engine>(core, "RandomEngine")
        .def(nb::init())
        .def("set_seed", &Engine::set_seed)
        .def("draw", [](Engine& self, bool is_normal, const Shape& shape, DType type,
                        runtime::Device& device) {
            return is_normal ? self.normal(device, type, shape) : self.uniform(device, type, shape);
        });
}

const Part part([](nb::module_& core) {
    bind_reductions(core);
    bind_shapes(core);
    bind_matrices(core);
    bind_transforms(core);
    bind_random(core);
});

}  // namespace
}  // namespace flashover::python
