#include "api/cpp/host_results.hpp"

#include <af/blas.h>
#include <array>
#include <cmath>
#include <span>

namespace af {
namespace {

using Chain = std::span<const array* const>;

struct Split {
    size_t place = 0;
    double cost = 0;  // in multiplications
};

Split cheapest_split(Chain chain) {
    Split best{0, chain.size() == 1 ? 0 : HUGE_VAL};
    for (size_t place = 1; place < chain.size(); ++place) {
        double cost = 1;
        for (dim_t length : {chain.front()->dims(0), chain[place]->dims(0), chain.back()->dims(1)})
            cost *= static_cast<double>(length);
        cost += cheapest_split(chain.first(place)).cost + cheapest_split(chain.subspan(place)).cost;
        if (cost < best.cost) best = {place, cost};
    }
    return best;
}

array multiply(Chain chain) {
    if (chain.size() == 1) return *chain[0];
    const size_t place = cheapest_split(chain).place;
    return matmul(multiply(chain.first(place)), multiply(chain.subspan(place)));
}

}  // namespace

array matmul(const array& left, const array& right, matProp left_use, matProp right_use) {
    return wrapping::call(af_matmul, left, right, left_use, right_use);
}
array matmulNT(const array& left, const array& right) {
    return matmul(left, right, AF_MAT_NONE, AF_MAT_TRANS);
}
array matmulTN(const array& left, const array& right) {
    return matmul(left, right, AF_MAT_TRANS, AF_MAT_NONE);
}
array matmulTT(const array& left, const array& right) {
    return matmul(left, right, AF_MAT_TRANS, AF_MAT_TRANS);
}

array matmul(const array& a, const array& b, const array& c) {
    return multiply(std::array{&a, &b, &c});
}
array matmul(const array& a, const array& b, const array& c, const array& d) {
    return multiply(std::array{&a, &b, &c, &d});
}

array dot(const array& left, const array& right, matProp left_use, matProp right_use) {
    return wrapping::call(af_dot, left, right, left_use, right_use);
}

template <typename Host>
Host dot(const array& left, const array& right, matProp left_use, matProp right_use) {
    return wrapping::through_doubles<Host>(af_dot_all, left, right, left_use, right_use);
}

#define INSTANTIATE(Host) \
    template AFAPI Host dot<Host>(const array&, const array&, matProp, matProp);
FOR_EACH_FLOAT(INSTANTIATE)

void transposeInPlace(array& x, bool conjugate) {
    wrapping::check(af_transpose_inplace(x.get(), conjugate));
}

}  // namespace af
