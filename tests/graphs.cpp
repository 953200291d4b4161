// Random programs give the same bits whether they run fused or one step at a time.
#include "api/c/boundary.hpp"
#include "backends/cuda/toolkit.hpp"
#include "harness/values.hpp"

using namespace af;
using namespace harness;

namespace {

class Program {
public:
    Program(uint64_t seed, bool is_stepwise) : random_(seed), is_stepwise_(is_stepwise) {
        setSeed(seed);
        while ((dims_ = awkward_shape(random_)).elements() > 6000) {
        }
        if (random_() % 2 == 0) dims_ = dim4(between(random_, 20, 90), between(random_, 18, 70));
        for (int i = 0; i < 3; ++i)
            pool_.push_back(
                disguised(Table::random(random_, dims_, any_type()), Disguise(random_() % 8)));
    }

    std::vector<array> run() {
        for (dim_t step = between(random_, 3, 16); step > 0; --step) {
            pool_.push_back(done(next()));
            if (random_() % 4 == 0)
                pool_.erase(pool_.begin() + between(random_, 0, std::ssize(pool_) - 2));
            if (random_() % 16 == 0) any().eval();
        }
        eval(pool_.back(), any());
        return pool_;
    }

private:
    dtype any_type() { return pick(random_, Types{f32, f32, f32, f32, f64, s32, u8, s16, f16}); }
    unsigned any_axis() { return random_() % std::max<dim_t>(dims_.ndims(), 2); }
    array& any() {
        return pool_[pool_.size() - 1 -
                     random_() % std::min<size_t>(pool_.size(), 1 + random_() % 5)];
    }
    array done(const array& x) const { return is_stepwise_ ? stored(x.copy()) : x; }

    /// Small whole numbers, whose sums do not depend on their order.
    array whole(const array& x) const { return done(done(x.as(s16)) % 5).as(f32); }

    array fold(const array& x, int axis) {
        array values, places;
        switch (random_() % 4) {
        case 0: return done(sum(whole(x), axis));
        case 1: return done(max(done(abs(x)), axis));
        case 2: min(values, places, x, axis); return done(places);
        default: return done(count(done(x > 1), axis));
        }
    }

    array filter(dim_t rows, dim_t columns) {
        return Table::random(random_, dim4(rows, columns), f32, random_() % 2 == 0).upload();
    }

    /// A box of the given shape, somewhere in `x`.
    array::array_proxy box(array& x, const dim4& shape) {
        std::array<seq, 4> ranges;
        for (int axis = 0; axis < 4; ++axis) {
            const dim_t first = between(random_, 0, dims_[axis] - shape[axis]);
            ranges[axis] =
                seq(static_cast<double>(first), static_cast<double>(first + shape[axis] - 1));
        }
        return x(ranges[0], ranges[1], ranges[2], ranges[3]);
    }

    array assign(bool is_most) {
        dim4 shape = dims_;
        for (dim_t& extent : shape.dims)
            extent = is_most ? extent - extent / 40 - (extent > 17 ? 1 : 0)
                             : between(random_, 1, extent);
        array &first = any(), &second = any(), &target = any();
        const array one = box(first, shape), other = box(first, shape);
        const array value = done(done(one + other) - box(second, shape));
        box(target, shape) = value;
        if (is_stepwise_) target.eval();
        return target;
    }

    array next() {
        const array a = any(), b = any();
        const unsigned axis = any_axis();
        array dx, dy;
        switch (random_() % 19) {
        case 0: return a + b;
        case 1: return done(a * b) - 1;
        case 2: return select(done(a > b), a, done(b / 3));
        case 3: return a.as(any_type());
        case 4: return exp(done(-done(abs(a))));
        case 5: return flip(a, axis);
        case 6: return moddims(done(a.T()), dims_);
        case 7: return a - done(axis == 0 ? b.row(end) : b.col(0));
        case 8: return a - fold(b, static_cast<int>(axis));
        case 9: return a * fold(fold(b, static_cast<int>(axis)), static_cast<int>(any_axis()));
        case 10: {
            const dim_t rows = between(random_, 1, 5);
            return convolve2(a, filter(rows, dims_.ndims() < 2 ? 1 : between(random_, 1, 4)));
        }
        case 11: {
            const array taps = filter(between(random_, 1, 6), 1);
            return convolve(taps, taps, a);
        }
        case 12: sobel(dx, dy, a); return done(dx) * done(dy);
        case 13: grad(dx, dy, a); return done(dx) - done(dy);
        case 14: return assign(false);
        case 15: return a + done(randu(dims_));
        case 16: return lookup(a, done(done(range(dims_[axis]) * 7) - 9), static_cast<int>(axis));
        default: return assign(true);
        }
    }

    Random random_;
    bool is_stepwise_;
    dim4 dims_;
    std::vector<array> pool_;
};

void check_program(uint64_t seed) {
    const std::vector<array> fused = Program(seed, false).run(),
                             stepwise = Program(seed, true).run();
    for (size_t i = fused.size(); i-- > 0;)
        ASSERT_TRUE(same(fused[i], stepwise[i])) << "array " << i << " of seed " << seed;
}

}  // namespace

TEST_P(Backends, RandomGraphs) {
    for (int program = 0; program < (is_full_run() ? 300 : 45); ++program) {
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
        for (int program = 0; program < (is_full_run() ? 400 : 40); ++program)
            check_program(++seed);
    }
}
