#include "harness/values.hpp"

#include "api/c/boundary.hpp"

#include <af/blas.h>
#include <cstring>

namespace harness {
namespace {

using af::array;
using af::dim4;
using af::seq;
using flashover::DType;
using flashover::Number;

DType core(af::dtype type) { return static_cast<DType>(type); }

std::vector<Number> numbers_of(const array& x) {
    std::vector<std::byte> bytes(x.bytes());
    x.host(bytes.data());
    std::vector<Number> numbers;
    const DType type = core(x.type());
    for (size_t at = 0; at < bytes.size(); at += size_of(type))
        numbers.push_back(Number::read(type, &bytes[at]));
    return numbers;
}

bool are_close(double a, double b, double allowed) {
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           (std::isfinite(b) && std::abs(a - b) <= allowed);
}
bool are_close(Complex a, Complex b, double allowed) {
    return are_close(a.real(), b.real(), allowed) && are_close(a.imag(), b.imag(), allowed);
}

testing::AssertionResult has_form(const array& x, const dim4& dims, af::dtype type) {
    if (x.dims() == dims && x.type() == type) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is " << name(core(x.type())) << " [" << x.dims()
                                       << "], not " << name(core(type)) << " [" << dims << "]";
}

testing::AssertionResult differs(size_t place, const dim4& dims, Complex actual, Complex expected) {
    return testing::AssertionFailure()
           << "element " << place << " of [" << dims << "] is "
           << fmt::format("({}, {}), not ({}, {})", actual.real(), actual.imag(), expected.real(),
                          expected.imag());
}

/// The table placed at `first` in every `step`th element of a larger array, among other values.
array embedded(const Table& table, const Place& first, const Place& step, dim_t extra) {
    dim4 dims;
    std::array<seq, 4> ranges;
    for (int axis = 0; axis < 4; ++axis) {
        const dim_t last = first[axis] + (table.dims[axis] - 1) * step[axis];
        dims[axis] = std::max(first[axis], last) + 1 + (axis < 2 ? extra : 0);
        ranges[axis] = seq(static_cast<double>(first[axis]), static_cast<double>(last),
                           static_cast<double>(step[axis]));
    }
    const Table larger(dims, table.type, [&](Place place) -> Complex {
        for (int axis = 0; axis < 4; ++axis) {
            const dim_t distance = place[axis] - first[axis];
            place[axis] = distance / step[axis];
            if (distance % step[axis] != 0 || place[axis] < 0 || place[axis] >= table.dims[axis])
                return 99;
        }
        return table[place];
    });
    return larger.upload()(ranges[0], ranges[1], ranges[2], ranges[3]);
}

}  // namespace

void for_each_place(const dim4& dims, const std::function<void(const Place&)>& visit) {
    for (dim_t flat = 0; flat < dims.elements(); ++flat) {
        const dim_t column = flat / dims.dims[0], slice = column / dims.dims[1];
        visit({flat % dims.dims[0], column % dims.dims[1], slice % dims.dims[2],
               slice / dims.dims[2]});
    }
}

Table::Table(const dim4& shape, af::dtype of, const std::function<Complex(const Place&)>& value)
    : dims(shape), type(of) {
    for_each_place(dims, [&](const Place& place) {
        values.push_back(Number(core(type), value(place)).value());
    });
}

Table::Table(const array& x) : dims(x.dims()), type(x.type()) {
    for (const Number& number : numbers_of(x)) values.push_back(number.value());
}

Table Table::random(Random& random, const dim4& dims, af::dtype type, bool is_whole) {
    const DType of = core(type);
    const bool has_sign = is_floating(of) || is_signed_integer(of);
    auto draw = [&] {
        if (is_floating(of) && !is_whole) return static_cast<double>(random() >> 11) * 0x1p-50 - 4;
        return static_cast<double>(of == DType::B8
                                       ? between(random, 0, 1)
                                       : between(random, has_sign ? -4 : 0, is_whole ? 4 : 100));
    };
    return {dims, type, [&](const Place&) { return Complex{draw(), draw()}; }};
}

Complex Table::operator[](const Place& place) const {
    dim_t flat = 0;
    for (int axis = 3; axis >= 0; --axis)
        flat = flat * dims.dims[axis] + (dims.dims[axis] == 1 ? 0 : place[axis]);
    return values.at(flat);
}

array Table::upload() const {
    std::vector<std::byte> bytes;
    for (const Complex& value : values) {
        for (int part = 0; part < (is_complex(core(type)) ? 2 : 1); ++part) {
            const auto word =
                std::bit_cast<std::array<std::byte, 8>>(Number(core(type), value).bits(part));
            bytes.insert(bytes.end(), word.begin(), word.begin() + size_of(real_type(core(type))));
        }
    }
    af_array handle = nullptr;
    EXPECT_EQ(af_create_array(&handle, bytes.data(), 4, dims.get(), type), AF_SUCCESS);
    return array(handle);
}

testing::AssertionResult matches(const array& actual, const Table& expected, double tolerance) {
    if (auto form = has_form(actual, expected.dims, expected.type); !form) return form;
    const Table found(actual);
    for (size_t i = 0; i < found.values.size(); ++i) {
        const Complex wanted = expected.values[i];
        if (!are_close(found.values[i], wanted, tolerance * std::max(1.0, std::abs(wanted))))
            return differs(i, found.dims, found.values[i], wanted);
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult same(const array& actual, const array& expected, double ulps) {
    if (auto form = has_form(actual, expected.dims(), expected.type()); !form) return form;
    const std::vector<Number> found = numbers_of(actual), wanted = numbers_of(expected);
    const int digits = actual.isdouble() ? 53
                       : actual.ishalf() ? 11
                                         : 24,
              lowest = actual.isdouble() ? -1022
                       : actual.ishalf() ? -14
                                         : -126;
    for (size_t i = 0; i < found.size(); ++i) {
        if (found[i].bits(0) == wanted[i].bits(0) && found[i].bits(1) == wanted[i].bits(1))
            continue;
        const Complex a = found[i].value(), b = wanted[i].value();
        const double ulp = std::ldexp(1.0, std::max(std::ilogb(std::abs(b)), lowest) + 1 - digits);
        const bool may_differ =
            is_floating(found[i].type()) && (ulps > 0 || std::isnan(b.real() + b.imag()));
        if (!may_differ || !are_close(a, b, ulps * ulp)) return differs(i, actual.dims(), a, b);
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult holds(const array& actual, const std::vector<double>& expected,
                               double tolerance) {
    if (actual.elements() != std::ssize(expected))
        return testing::AssertionFailure() << "it has " << actual.elements() << " elements";
    Table table(actual);
    table.values.assign(expected.begin(), expected.end());
    return matches(actual, table, tolerance);
}

testing::AssertionResult refuses(af_err code, const std::vector<std::string>& words,
                                 const std::function<void()>& action) {
    try {
        action();
    } catch (const af::exception& error) {
        const std::string message = error.what();
        const bool says_all = std::ranges::all_of(words, [&](const std::string& word) {
            return message.find(word) != std::string::npos;
        });
        return testing::AssertionResult(says_all && error.err() == code)
               << "it gave " << error.err() << ": " << message;
    }
    return testing::AssertionFailure() << "it succeeded";
}

dim4 awkward_shape(Random& random) {
    constexpr std::array lengths{1,   2,   3,   4,   5,    7,    8,    9,   15,  16,
                                 17,  31,  32,  33,  63,   64,   65,   127, 129, 255,
                                 256, 257, 511, 513, 1023, 1025, 2049, 4099};
    const dim_t rank = between(random, 1, 4);
    dim4 dims;
    do {
        for (int axis = 0; axis < 4; ++axis) dims[axis] = axis < rank ? pick(random, lengths) : 1;
    } while (dims.elements() > 20000);
    return dims;
}

array disguised(const Table& table, Disguise disguise) {
    const dim4& dims = table.dims;
    switch (disguise) {
    case Disguise::Offset: return embedded(table, {0, 0, 0, 1}, {1, 1, 1, 1}, 0);
    case Disguise::Pitched: return embedded(table, {1, 2, 0, 0}, {1, 1, 1, 1}, 2);
    case Disguise::Strided:
        return embedded(table, {1, 0, 0, 0}, {dims[1] == 1 ? 7 : 2, 1, 1, 1}, 0);
    case Disguise::Reversed:
        return embedded(table, {dims[0] - 1, dims[1] - 1, 0, 0}, {-1, -1, 1, 1}, 0);
    case Disguise::Transposed:
        return Table(dim4(dims[1], dims[0], dims[2], dims[3]), table.type,
                     [&](const Place& at) {
                         return table[{at[1], at[0], at[2], at[3]}];
                     })
            .upload()
            .T();
    case Disguise::Nested:
        return flip(embedded(Table(flip(table.upload(), 0)), {2, 1, 0, 0}, {3, 1, 1, 1}, 1), 0);
    case Disguise::Lazy:
        return select(af::constant(1, 1, b8), table.upload(), af::constant(0, 1, table.type));
    default: return flip(flip(disguised(table, Disguise::Pitched), 1).copy(), 1);
    }
}

}  // namespace harness
