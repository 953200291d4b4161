#include "api/cpp/wrap.hpp"

#include <af/blas.h>

namespace af {

array matmul(const array& left, const array& right, matProp left_use, matProp right_use) {
    return wrap::call(af_matmul, left, right, left_use, right_use);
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

}  // namespace af
