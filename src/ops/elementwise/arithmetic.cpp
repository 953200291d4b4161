#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "plan/host.hpp"

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Function;

template <Element (*Body)(const Element&, const Element&)>
Element on_two(Elements x, DType) {
    return Body(x[0], x[1]);
}

template <int Count>
Element repeated_product(Elements x, DType type) {
    const Element factor = type == DType::F16 ? ir::cast(x[0], DType::F32) : x[0];
    Element product = factor;
    for (int i = 1; i < Count; ++i) product = scalar::multiply(product, factor);
    return ir::cast(product, type);
}

}  // namespace

Array combine(const Function& function, DType type, const plan::Operands& operands) {
    const Shape* shape = &operands[0].get().shape();
    std::optional<Shape> stretched;
    for (const Array& operand : operands) {
        if (operand.shape() == *shape) continue;
        std::optional<Shape> both = broadcast_shapes(*shape, operand.shape());
        if (!both)
            fail(Cause::Size, "the shapes {} and {} do not broadcast", to_string(*shape),
                 to_string(operand.shape()));
        shape = &stretched.emplace(*std::move(both));
    }
    return plan::map(function, type, *shape, operands);
}

void require_real(const Array& x) {
    if (is_complex(x.type())) fail(Cause::Type, "it needs real values, not {}", name(x.type()));
}

Array zeros(runtime::Device& device, DType type, const Shape& shape) {
    return plan::constant(device, Number(type, 0), shape);
}

Array like(const Array& array, double value) {
    return plan::constant(array.device(), Number(array.type(), value));
}

Array integer_like(const Array& array, int64_t value) {
    return plan::constant(array.device(), Number::integer(array.type(), value));
}

Array cast(const Array& x, DType type) {
    static constexpr Function body{"cast", 1,
                                   [](Elements in, DType to) { return ir::cast(in[0], to); }};
    return x.type() == type ? x : combine(body, type, {x});
}

Array widened(const Array& x) { return x.type() == DType::F16 ? cast(x, DType::F32) : x; }

Array add(const Array& a, const Array& b) {
    static constexpr Function body{"add", 1, on_two<scalar::add>};
    return combine(body, a.type(), {a, b});
}

Array subtract(const Array& a, const Array& b) {
    static constexpr Function body{"subtract", 1, on_two<scalar::subtract>};
    return combine(body, a.type(), {a, b});
}

Array multiply(const Array& a, const Array& b) {
    static constexpr Function body{"multiply", 1, on_two<scalar::multiply>};
    return combine(body, a.type(), {a, b});
}

Array divide(const Array& a, const Array& b) {
    static constexpr Function body{"divide", 6, on_two<scalar::divide>};
    return combine(body, a.type(), {a, b});
}

Array modulo(const Array& a, const Array& b) {
    static constexpr Function body{"modulo", 20, on_two<scalar::modulo>};
    require_real(a);
    return combine(body, a.type(), {a, b});
}

Array remainder(const Array& a, const Array& b) {
    return is_floating(a.type()) ? call(ir::Maths::Remainder, a, b) : modulo(a, b);
}

Array power(const Array& base, const Array& exponent) {
    static constexpr Function body{"power", 60, on_two<scalar::power>};
    static constexpr std::array small{Function{"square", 1, repeated_product<2>},
                                      Function{"cube", 2, repeated_product<3>},
                                      Function{"fourth_power", 3, repeated_product<4>}};
    const std::optional<Number> known = plan::known_constant(exponent);
    for (size_t i = 0; known && i < small.size(); ++i)
        if (known->value() == static_cast<double>(i + 2))
            return combine(small[i], base.type(), {base, exponent});
    return combine(body, base.type(), {base, exponent});
}

Array minimum(const Array& a, const Array& b) {
    static constexpr Function body{
        "minimum", 2, [](Elements x, DType) {
            return select((scalar::rank_of(x[1]) < scalar::rank_of(x[0])) | ir::is_nan(x[0]), x[1],
                          x[0]);
        }};
    return combine(body, a.type(), {a, b});
}

Array maximum(const Array& a, const Array& b) {
    static constexpr Function body{
        "maximum", 2, [](Elements x, DType) {
            return select((scalar::rank_of(x[1]) > scalar::rank_of(x[0])) | ir::is_nan(x[0]), x[1],
                          x[0]);
        }};
    return combine(body, a.type(), {a, b});
}

}  // namespace flashover::ops
