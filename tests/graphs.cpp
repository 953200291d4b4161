// Random programs give the same bits whether they run fused or one step at a time.
#include "api/c/boundary.hpp"
#include "backends/cuda/toolkit.hpp"
#include "harness/values.hpp"

#include <flashover.h>

using namespace af;
using namespace harness;

namespace {

using Ranges = std::array<seq, 4>;

/// Its choices follow from the seed alone, so both ways of running it make the same ones.
// NOLINTBEGIN(performance-unnecessary-value-param): the steps share one signature
class Program {
public:
    Program(uint64_t seed, bool is_stepwise) : random_(seed), is_stepwise_(is_stepwise) {
        setSeed(seed);
        dim4 dims = awkward_shape(random_);
        while (dims.elements() > 6000) dims = awkward_shape(random_);
        if (chance(2)) dims = dim4{between(random_, 20, 90), between(random_, 18, 70)};
        for (int i = 0; i < 3; ++i) pool_.push_back(fresh(dims));
    }

    std::vector<array> run() {
        for (dim_t step = between(random_, 3, 16); step > 0; --step) {
            const auto take_step = pick(random_, steps);
            const array result = done((this->*take_step)(any()));
            pool_.push_back(result);
            if (chance(3)) pool_.erase(pool_.begin() + between(random_, 0, std::ssize(pool_) - 2));
            if (chance(20)) any().eval();
        }
        eval(pool_.back(), any());
        return pool_;
    }

private:
    static constexpr dim_t most_elements = 12000;

    bool chance(int in) { return random_() % in == 0; }
    dtype any_type() {
        return pick(random_, Types{f32, f32, f32, f32, f64, s32, u8, s16, f16, c32});
    }
    int any_axis(const array& x) { return static_cast<int>(random_() % std::max(x.numdims(), 2U)); }

    /// Recent arrays are the likeliest, so that chains grow deep.
    array& any() {
        const size_t recent = std::min<size_t>(pool_.size(), 1 + random_() % 4);
        return pool_[pool_.size() - 1 - random_() % recent];
    }

    array done(const array& x) const { return is_stepwise_ ? stored(x.copy()) : x; }

    /// Small whole numbers, whose sums do not depend on their order.
    array whole(const array& x) const { return done(done(done(real(x).as(s16)) % 5).as(f32)); }

    array fresh(const dim4& dims) {
        const dtype type = any_type();
        if (chance(5)) return done(constant(3, dims, type));
        const Table table = Table::random(random_, dims, type);
        return done(disguised(table, Disguise(random_() % static_cast<int>(Disguise::Count))));
    }

    /// A smaller shape: by a thin rim, or else by any amount.
    dim4 inside(dim4 dims, bool by_rim) {
        for (dim_t& extent : dims.dims)
            extent = by_rim ? extent - (extent > 17 ? between(random_, 0, 2) : 0)
                            : between(random_, 1, extent);
        return dims;
    }

    Ranges place(const dim4& whole, const dim4& part, bool may_stride) {
        Ranges ranges;
        for (int axis = 0; axis < 4; ++axis) {
            const bool strides = may_stride && part[axis] > 1 && chance(3);
            const dim_t step =
                strides
                    ? between(random_, 1, std::min<dim_t>(5, (whole[axis] - 1) / (part[axis] - 1)))
                    : 1;
            const dim_t length = (part[axis] - 1) * step;
            const auto first = static_cast<double>(between(random_, 0, whole[axis] - 1 - length));
            const double last = first + static_cast<double>(length), by = static_cast<double>(step);
            ranges[axis] = strides && chance(2) ? seq(last, first, -by) : seq(first, last, by);
        }
        return ranges;
    }

    array cut(const array& x, const dim4& part, bool may_stride = false) {
        const Ranges ranges = place(x.dims(), part, may_stride);
        return done(x(ranges[0], ranges[1], ranges[2], ranges[3]));
    }

    /// Another array, with both cut until they broadcast.
    array partner(array& x) {
        const array other = any();
        dim4 first = x.dims(), second = other.dims();
        const bool may_grow = first.elements() * second.elements() < most_elements;
        for (int axis = 0; axis < 4; ++axis) {
            if (second[axis] > 1 && (first[axis] > 1 || !may_grow))
                first[axis] = second[axis] = std::min(first[axis], second[axis]);
        }
        if (first != x.dims()) x = cut(x, first);
        return second == other.dims() ? other : cut(other, second);
    }

    array arithmetic(array x) {
        const array other = partner(x);
        switch (random_() % 6) {
        case 0: return done(x * other) - 1;
        case 1: return select(done(real(x) > real(other)), x, done(other / 3));
        case 2: return real(x).as(any_type());
        case 3: return exp(done(-done(abs(x))));
        case 4: return x + done(chance(2) ? randu(x.dims()) : iota(x.dims()));
        default: return x + other;
        }
    }

    array rearrange(array x) {
        const dim4 dims = x.dims();
        const int axis = any_axis(x);
        switch (random_() % 7) {
        case 0: return flip(x, axis);
        case 1: return reorder(x, 2, 0, 1);
        case 2: return x.T();
        case 3: return moddims(x, dims[1], dims[0] * dims[2], 1, dims[3]);
        case 4: return dims.elements() * 6 > most_elements ? flat(x) : tile(x, 2, 3);
        case 5: return lookup(x, done(done(range(dims[axis]) * 7) - 9), axis);
        default: return cut(x, inside(dims, false), true);
        }
    }

    array fold(array x) {
        const int axis = any_axis(x);
        array folded, places;
        switch (random_() % 5) {
        case 0: folded = max(done(abs(x)), axis); break;
        case 1: min(places, folded, real(x), axis); break;
        case 2: {
            const array other = whole(partner(x));
            return count(done(whole(x) > other), axis);
        }
        case 3: return x.elements() / x.dims(0) > 100 ? x : matmulTN(whole(x), whole(done(x + 1)));
        default: folded = sum(whole(x), axis);
        }
        return chance(3) ? folded : x - done(folded);
    }

    array window(array x) {
        const dim4 taps{between(random_, 1, chance(5) ? 9 : 4), between(random_, 1, 4),
                        chance(5) ? 3 : 1};
        const array filter = Table::random(random_, taps, f32, chance(2)).upload();
        array dx, dy;
        switch (x.elements() > most_elements ? 0 : random_() % 5) {
        case 0: sobel(dx, dy, x); return done(dx) * done(dy);
        case 1: grad(dx, dy, x); return done(dx) - done(dy);
        case 2: return convolve(flat(filter.col(0)), flat(filter.row(0)), x);
        default:
            return convolve3(x,
                             x.dims(2) > 1 && x.numdims() < 4 && taps.ndims() == 3
                                 ? filter
                                 : array(x.numdims() < 2 ? filter(span, 0, 0) : filter.slice(0)),
                             chance(4) ? AF_CONV_EXPAND : AF_CONV_DEFAULT);
        }
    }

    array shifted_sum(const array& x, const dim4& part) {
        const array first = cut(x, part);
        return done(first + cut(x, part));
    }

    array stencil(array x) { return shifted_sum(x, inside(x.dims(), true)); }

    array assign(array x) {
        array& target = any();
        const bool by_rim = !chance(3);
        const dim4 part = inside(target.dims(), by_rim);
        array value = shifted_sum(x.dims() == target.dims() ? x : target, part);
        x = array();
        if (!target.iscomplex()) value = real(value);
        if (chance(4)) value = constant(3, 1);
        const Ranges ranges = place(target.dims(), part, !by_rim);
        target(ranges[0], ranges[1], ranges[2], ranges[3]) = value;
        if (is_stepwise_) target.eval();
        return target + 1;
    }

    static constexpr std::array steps{
        &Program::arithmetic, &Program::arithmetic, &Program::rearrange, &Program::fold,
        &Program::window,     &Program::stencil,    &Program::assign};

    Random random_;
    bool is_stepwise_;
    std::vector<array> pool_;
};

// NOLINTEND(performance-unnecessary-value-param)

void check_program(uint64_t seed) {
    const std::vector<array> fused = Program(seed, false).run(),
                             stepwise = Program(seed, true).run();
    for (size_t i = fused.size(); i-- > 0;)
        ASSERT_TRUE(same(fused[i], stepwise[i])) << "array " << i << " of seed " << seed;
}

}  // namespace

TEST_P(Backends, RandomGraphs) {
    // Each step is a kernel of its own, and a GPU's compiler is slow.
    const int usual = flashover::api::active_device().description.is_accelerator ? 20
                      : GetParam() == "cpu"                                      ? 90
                                                                                 : 45;
    for (int program = 0; program < (is_full_run() ? 300 : usual); ++program) {
        if (const uint64_t seed = random(); sampled()) check_program(seed);
    }
}

// The interpreter checks every access, which compiled code does not.
TEST(RandomGraphs, StayInBoundsOnEveryKindOfTarget) {
    using flashover::Target;
    const Target narrow{.has_fused_multiply_add = false},
        widest{.vector_bytes = 64, .streaming_bytes = 1};
    Target wide_addresses = flashover::backends::cuda::target_for(4), small = wide_addresses;
    wide_addresses.prefers_narrow_addresses = false;
    small.group_threads = 64;
    small.subgroup_threads = 0;
    small.scratch_bytes = 16 << 10;
    small.argument_bytes = 256;
    uint64_t seed = 0;
    for (const Target& target : {narrow, widest, wide_addresses, small}) {
        const Using device(interpreter_for(target));
        for (int program = 0; program < (is_full_run() ? 400 : 80); ++program)
            check_program(++seed);
    }
}
