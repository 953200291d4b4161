#include "api/cpp/wrap.hpp"

#include <af/random.h>
#include <utility>

namespace af {

using namespace wrapping;

namespace {

// An engine's handle has the type of an array's, so call() would take it for one.
af_random_engine retained(af_random_engine engine) {
    check(af_retain_random_engine(&engine, engine));
    return engine;
}

}  // namespace

randomEngine::randomEngine(randomEngineType type, unsigned long long seed) : handle_(nullptr) {
    check(af_create_random_engine(&handle_, type, seed));
}

randomEngine::randomEngine(af_random_engine handle) : handle_(handle) {}
randomEngine::randomEngine(const randomEngine& other) : handle_(retained(other.handle_)) {}

randomEngine::~randomEngine() {
    if (handle_ != nullptr) af_release_random_engine(handle_);
}

randomEngine& randomEngine::operator=(const randomEngine& other) {
    randomEngine copy(other);
    std::swap(handle_, copy.handle_);
    return *this;
}

void randomEngine::setType(randomEngineType type) {
    check(af_random_engine_set_type(&handle_, type));
}
randomEngineType randomEngine::getType() { return call(af_random_engine_get_type, handle_); }
void randomEngine::setSeed(unsigned long long seed) {
    check(af_random_engine_set_seed(&handle_, seed));
}
unsigned long long randomEngine::getSeed() const {
    return call(af_random_engine_get_seed, handle_);
}
af_random_engine randomEngine::get() const { return handle_; }

#define DEFINE_RANDOM(name, from_engine)                                                          \
    array name(const dim4& dims, dtype type, randomEngine& engine) {                              \
        return call(from_engine, 4U, dims.get(), type, engine.get());                             \
    }                                                                                             \
    array name(const dim4& dims, dtype type) { return call(af_##name, 4U, dims.get(), type); }    \
    array name(dim_t d0, dtype type) { return name(dim4(d0), type); }                             \
    array name(dim_t d0, dim_t d1, dtype type) { return name(dim4(d0, d1), type); }               \
    array name(dim_t d0, dim_t d1, dim_t d2, dtype type) { return name(dim4(d0, d1, d2), type); } \
    array name(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type) {                              \
        return name(dim4(d0, d1, d2, d3), type);                                                  \
    }

DEFINE_RANDOM(randu, af_random_uniform)
DEFINE_RANDOM(randn, af_random_normal)

randomEngine getDefaultRandomEngine() {
    af_random_engine lent = nullptr;
    check(af_get_default_random_engine(&lent));
    return retained(lent);
}

void setDefaultRandomEngineType(randomEngineType type) {
    check(af_set_default_random_engine_type(type));
}
void setSeed(unsigned long long seed) { check(af_set_seed(seed)); }
unsigned long long getSeed() { return call(af_get_seed); }

}  // namespace af
