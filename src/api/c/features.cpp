#include "api/c/features.hpp"

#include "api/c/boundary.hpp"
#include "api/c/handle_table.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "plan/patterns.hpp"

#include <af/array.h>

using namespace flashover;
using namespace flashover::api;

namespace {

enum Field { X, Y, Score, Orientation, Size };

/// A set lends its arrays' handles to callers, so it owns handles and not just arrays.
using Owned = std::unique_ptr<void, af_err (*)(af_array)>;
constinit HandleTable<std::vector<Owned>, HandleKind::Features> sets;

const Array& field_of(af_features features, Field field) {
    return get(sets[features][field].get());
}

af_err lend(const char* function, af_array* out, af_features features, Field field) {
    return give(function, out, [&] { return sets[features][field].get(); });
}

}  // namespace

af_features api::make_handle(const ops::Features& features) {
    std::vector<Owned> fields;
    for (const Array& field :
         {features.x, features.y, features.score, features.orientation, features.size})
        fields.emplace_back(make_handle(as_column(field)), af_release_array);
    return sets.add(std::move(fields));
}

af_err af_create_features(af_features* out, dim_t count) {
    return give(__func__, out, [&] {
        const Array zeros = ops::zeros(active_device(), DType::F32, {count});
        return make_handle(ops::Features{zeros, zeros, zeros, zeros, zeros});
    });
}

af_err af_retain_features(af_features* out, af_features features) {
    return give(__func__, out, [&] {
        auto own = [&](Field field) { return field_of(features, field); };
        return make_handle(ops::Features{own(X), own(Y), own(Score), own(Orientation), own(Size)});
    });
}

af_err af_release_features(af_features features) {
    return guard(__func__, [&] {
        if (features != nullptr) sets.release(features);
    });
}

af_err af_get_features_num(dim_t* count, af_features features) {
    return give(__func__, count, [&] { return field_of(features, X).elements(); });
}

af_err af_get_features_xpos(af_array* out, af_features features) {
    return lend(__func__, out, features, X);
}
af_err af_get_features_ypos(af_array* out, af_features features) {
    return lend(__func__, out, features, Y);
}
af_err af_get_features_score(af_array* out, af_features features) {
    return lend(__func__, out, features, Score);
}
af_err af_get_features_orientation(af_array* out, af_features features) {
    return lend(__func__, out, features, Orientation);
}
af_err af_get_features_size(af_array* out, af_features features) {
    return lend(__func__, out, features, Size);
}
