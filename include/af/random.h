/* Random arrays, whose values are the same on every backend. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

typedef void* af_random_engine;

#ifdef __cplusplus
namespace af {

/// A stream of random numbers. Copies draw from the same stream, and each has its own type.
class AFAPI randomEngine {
public:
    explicit randomEngine(randomEngineType type = AF_RANDOM_ENGINE_DEFAULT,
                          unsigned long long seed = 0);

    /// Takes over a handle.
    randomEngine(af_random_engine handle);
    randomEngine(const randomEngine& other);
    randomEngine& operator=(const randomEngine& other);
    ~randomEngine();

    /// The generator that this copy draws with.
    void setType(randomEngineType type);
    randomEngineType getType();

    /// Also starts the stream again.
    void setSeed(unsigned long long seed);
    unsigned long long getSeed() const;

    af_random_engine get() const;

private:
    af_random_engine handle_;
};

/// Uniform values. Floats lie in [0, 1), and integers take their whole range.
AFAPI array randu(const dim4& dims, dtype type = f32);
AFAPI array randu(const dim4& dims, dtype type, randomEngine& engine);
AFAPI array randu(dim_t d0, dtype type = f32);
AFAPI array randu(dim_t d0, dim_t d1, dtype type = f32);
AFAPI array randu(dim_t d0, dim_t d1, dim_t d2, dtype type = f32);
AFAPI array randu(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type = f32);

/// Normal values, with mean 0 and variance 1.
AFAPI array randn(const dim4& dims, dtype type = f32);
AFAPI array randn(const dim4& dims, dtype type, randomEngine& engine);
AFAPI array randn(dim_t d0, dtype type = f32);
AFAPI array randn(dim_t d0, dim_t d1, dtype type = f32);
AFAPI array randn(dim_t d0, dim_t d1, dim_t d2, dtype type = f32);
AFAPI array randn(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type = f32);

/// The engine of the calls that name none. All threads and devices share it.
AFAPI randomEngine getDefaultRandomEngine();

/// Of the default engine. Setting the seed starts its stream again.
AFAPI void setDefaultRandomEngineType(randomEngineType type);
AFAPI void setSeed(unsigned long long seed);
AFAPI unsigned long long getSeed();

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_randu(af_array* out, unsigned rank, const dim_t* dims, af_dtype type);
AFAPI af_err af_randn(af_array* out, unsigned rank, const dim_t* dims, af_dtype type);
AFAPI af_err af_set_seed(unsigned long long seed);
AFAPI af_err af_get_seed(unsigned long long* seed);

/* As af_randu and af_randn, from an engine of yours. */
AFAPI af_err af_random_uniform(af_array* out, unsigned rank, const dim_t* dims, af_dtype type,
                               af_random_engine engine);
AFAPI af_err af_random_normal(af_array* out, unsigned rank, const dim_t* dims, af_dtype type,
                              af_random_engine engine);

/* As the members of af::randomEngine. */
AFAPI af_err af_create_random_engine(af_random_engine* out, af_random_engine_type type,
                                     unsigned long long seed);
AFAPI af_err af_retain_random_engine(af_random_engine* out, af_random_engine engine);
AFAPI af_err af_release_random_engine(af_random_engine engine);
AFAPI af_err af_random_engine_set_type(af_random_engine* engine, af_random_engine_type type);
AFAPI af_err af_random_engine_get_type(af_random_engine_type* type, af_random_engine engine);
AFAPI af_err af_random_engine_set_seed(af_random_engine* engine, unsigned long long seed);
AFAPI af_err af_random_engine_get_seed(unsigned long long* seed, af_random_engine engine);

/* The handle is lent: releasing it does nothing. */
AFAPI af_err af_get_default_random_engine(af_random_engine* out);
AFAPI af_err af_set_default_random_engine_type(af_random_engine_type type);

AF_END_C
