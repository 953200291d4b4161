#include "ops/random/random.hpp"

#include "api/c/boundary.hpp"
#include "api/c/handle_table.hpp"

#include <af/random.h>

using namespace flashover;
using namespace flashover::api;

namespace {

/// Copies share the stream, but not the type.
struct Engine {
    af_random_engine_type own_type = AF_RANDOM_ENGINE_DEFAULT;
    std::shared_ptr<ops::RandomEngine> stream = std::make_shared<ops::RandomEngine>();

    std::atomic_ref<af_random_engine_type> type() { return std::atomic_ref(own_type); }
};

constinit HandleTable<Engine, HandleKind::RandomEngine> engines;

/// One for all threads, so that they do not all draw the same numbers.
af_random_engine default_engine() {
    static const af_random_engine handle = engines.add({});
    return handle;
}

ops::Generator to_generator(af_random_engine_type type) {
    switch (type) {
    case AF_RANDOM_ENGINE_PHILOX: return ops::Generator::Philox;
    case AF_RANDOM_ENGINE_THREEFRY: return ops::Generator::Threefry;
    case AF_RANDOM_ENGINE_MERSENNE: return ops::Generator::Mersenne;
    }
    fail(Cause::Argument, "{} is not a type of random engine", static_cast<int>(type));
}

void set_type(Engine& engine, af_random_engine_type type) {
    to_generator(type);
    engine.type() = type;
}

Array draw(decltype(&ops::RandomEngine::uniform) distribution, unsigned rank, const dim_t* dims,
           af_dtype type, af_random_engine handle) {
    Engine& engine = engines[handle];
    return (*engine.stream.*distribution)(active_device(), to_type(type), to_shape(rank, dims),
                                          to_generator(engine.type()));
}

constexpr auto uniform = &ops::RandomEngine::uniform, normal = &ops::RandomEngine::normal;

}  // namespace

af_err af_randu(af_array* out, unsigned rank, const dim_t* dims, af_dtype type) {
    return give(__func__, out, [&] { return draw(uniform, rank, dims, type, default_engine()); });
}

af_err af_randn(af_array* out, unsigned rank, const dim_t* dims, af_dtype type) {
    return give(__func__, out, [&] { return draw(normal, rank, dims, type, default_engine()); });
}

af_err af_random_uniform(af_array* out, unsigned rank, const dim_t* dims, af_dtype type,
                         af_random_engine engine) {
    return give(__func__, out, [&] { return draw(uniform, rank, dims, type, engine); });
}

af_err af_random_normal(af_array* out, unsigned rank, const dim_t* dims, af_dtype type,
                        af_random_engine engine) {
    return give(__func__, out, [&] { return draw(normal, rank, dims, type, engine); });
}

af_err af_set_seed(unsigned long long seed) {
    return guard(__func__, [&] { engines[default_engine()].stream->set_seed(seed); });
}

af_err af_get_seed(unsigned long long* seed) {
    return give(__func__, seed, [&] { return engines[default_engine()].stream->seed(); });
}

af_err af_get_default_random_engine(af_random_engine* out) {
    return give(__func__, out, default_engine);
}

af_err af_set_default_random_engine_type(af_random_engine_type type) {
    return guard(__func__, [&] { set_type(engines[default_engine()], type); });
}

af_err af_create_random_engine(af_random_engine* out, af_random_engine_type type,
                               unsigned long long seed) {
    return give(__func__, out, [&] {
        Engine engine;
        set_type(engine, type);
        engine.stream->set_seed(seed);
        return engines.add(std::move(engine));
    });
}

af_err af_retain_random_engine(af_random_engine* out, af_random_engine engine) {
    return give(__func__, out, [&] {
        return engines.add({engines[engine].type(), engines[engine].stream});
    });
}

af_err af_release_random_engine(af_random_engine engine) {
    return guard(__func__, [&] {
        if (engine != default_engine()) engines.release(engine);
    });
}

af_err af_random_engine_set_type(af_random_engine* engine, af_random_engine_type type) {
    return guard(__func__, [&] { set_type(engines[required(engine, "the engine")], type); });
}

af_err af_random_engine_get_type(af_random_engine_type* type, af_random_engine engine) {
    return give(__func__, type, [&] { return engines[engine].type().load(); });
}

af_err af_random_engine_set_seed(af_random_engine* engine, unsigned long long seed) {
    return guard(__func__, [&] { engines[required(engine, "the engine")].stream->set_seed(seed); });
}

af_err af_random_engine_get_seed(unsigned long long* seed, af_random_engine engine) {
    return give(__func__, seed, [&] { return engines[engine].stream->seed(); });
}
