#include "backends/cpu/sorter.hpp"

#include "base/layout.hpp"
#include "base/sorting_network.hpp"
#include "runtime/thread_pool.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace flashover::backends::cpu {
namespace {

constexpr int64_t longest_network = 512;
constexpr int64_t longest_insertion = 24;
constexpr int64_t longest_unsplit = 1 << 16;
constexpr int64_t worth_sharing = 1 << 14;

void share_out_if(bool is_worthwhile, int64_t count,
                  const std::function<void(int64_t, int64_t)>& work) {
    if (is_worthwhile && count > 1)
        runtime::share_out(count, work);
    else
        work(0, count);
}

#ifdef __x86_64__
template <typename Work>
[[gnu::target("avx2,bmi2"), gnu::flatten]] void run_with_avx2(Work work) {
    work();
}
#endif

/// Runs `work` as compiled for wide vectors and cheap shifts, if the processor has them.
template <typename Work>
void run_fast(const Work& work) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return run_with_avx2(work);
#endif
    work();
}

// Short rows.

using Network = std::vector<std::pair<int, int>>;

template <typename Word>
constexpr int lanes = 32 / sizeof(Word);

/// Sorts `lanes` rows at once.
template <typename Word>
void sort_in_lanes(const Network& network, const Word* from, Word* to, int64_t length) {
    // The instructions that compare are signed.
    using Signed = std::make_signed_t<Word>;
    using Vector [[gnu::vector_size(32)]] = Signed;
    constexpr Word top = Word{1} << (8 * sizeof(Word) - 1);
    Vector
        columns[longest_network];  // NOLINT(modernize-avoid-c-arrays): std::array drops attributes
    for (int64_t place = 0; place < length; ++place) {
        Vector column{};
#pragma GCC unroll 8
        for (int lane = 0; lane < lanes<Word>; ++lane)
            column[lane] = static_cast<Signed>(from[lane * length + place]);
        columns[place] = column ^ static_cast<Signed>(top);
    }
    for (auto [low, high] : network) {
        const Vector a = columns[low], b = columns[high];
        columns[low] = a < b ? a : b;
        columns[high] = a < b ? b : a;
    }
    for (int lane = 0; lane < lanes<Word>; ++lane)
        for (int64_t place = 0; place < length; ++place)
            to[lane * length + place] = static_cast<Word>(columns[place][lane]) ^ top;
}

template <typename Word>
void sort_short_rows(const Word* from, Word* to, int64_t length, int64_t rows) {
    const Network network = sorting_network(static_cast<int>(length));
    const int64_t blocks = rows / lanes<Word>;
    auto sort_from = [&](int64_t row) {
        run_fast([&] { sort_in_lanes(network, from + row * length, to + row * length, length); });
    };
    share_out_if(length * rows >= worth_sharing, blocks, [&](int64_t begin, int64_t end) {
        for (int64_t block = begin; block < end; ++block) sort_from(block * lanes<Word>);
    });
    if (rows % lanes<Word> != 0) sort_from(rows - lanes<Word>);
}

// One row, on one thread.

template <typename Word>
void sort_by_insertion(const Word* from, Word* to, int64_t length) {
    for (int64_t next = 0; next < length; ++next) {
        const Word word = from[next];
        int64_t place = next;
        for (; place > 0 && word < to[place - 1]; --place) to[place] = to[place - 1];
        to[place] = word;
    }
}

/// There are at least two vectors of words.
template <typename Word>
std::pair<Word, Word> range_of(const Word* words, int64_t length) {
    std::array<Word, 2 * lanes<Word>> least, most;
    least.fill(words[0]);
    most.fill(words[0]);
    const int64_t width = std::ssize(least);
    for (int64_t first = 0; first < length; first += width) {
        const Word* const some = words + std::min(first, length - width);
        for (int64_t lane = 0; lane < width; ++lane) {
            least[lane] = std::min(least[lane], Word{some[lane]});
            most[lane] = std::max(most[lane], Word{some[lane]});
        }
    }
    return {std::ranges::min(least), std::ranges::max(most)};
}

constexpr int widest_digit = 11;

/// A stable sort by two digits of `(word - least) >> shift`, which has no others.
template <typename Word>
void sort_by_digits(const Word* from, Word* to, Word* spare, int64_t length, Word least, int shift,
                    int digit_bits) {
    const Word mask = (Word{1} << digit_bits) - 1;
    const int high_shift = shift + digit_bits;
    std::array<uint32_t, 1 << widest_digit> low, high;
    std::fill_n(low.begin(), mask + 1, 0);
    std::fill_n(high.begin(), mask + 1, 0);
    for (const Word word : std::span(from, length)) {
        ++low[(word - least) >> shift & mask];
        ++high[(word - least) >> high_shift];
    }
    uint32_t low_total = 0, high_total = 0;
    for (Word digit = 0; digit <= mask; ++digit) {
        low_total += std::exchange(low[digit], low_total);
        high_total += std::exchange(high[digit], high_total);
    }
#pragma GCC unroll 4
    for (const Word word : std::span(from, length))
        spare[low[(word - least) >> shift & mask]++] = word;
#pragma GCC unroll 4
    for (const Word word : std::span(spare, length))
        to[high[(word - least) >> high_shift]++] = word;
}

/// Two digits from the top of the words' range set most words apart. Those that share both are
/// sorted in the same way, if they are out of order. `from` may be `to`.
template <typename Word>
void sort_row(const Word* from, Word* to, Word* spare, int64_t length) {
    if (length <= longest_insertion) return sort_by_insertion(from, to, length);
    Word least = 0, most = 0;
    run_fast([&] { std::tie(least, most) = range_of(from, length); });
    if (least == most) return void(std::fill_n(to, length, least));
    const int bits = std::bit_width(most - least);
    const int digit_bits =
        std::min<int>({(bits + 1) / 2, widest_digit,
                       static_cast<int>(std::bit_width(static_cast<uint64_t>(length)))});
    const int shift = std::max(bits - 2 * digit_bits, 0);
    run_fast([&] { sort_by_digits(from, to, spare, length, least, shift, digit_bits); });
    if (shift == 0) return;

    Word* const end = to + length;
    for (Word* fall = to; (fall = std::is_sorted_until(fall, end)) != end;) {
        const Word digits = (*fall - least) >> shift;
        Word* first = fall;
        while (first != to && (first[-1] - least) >> shift == digits) --first;
        while (fall != end && (*fall - least) >> shift == digits) ++fall;
        sort_row(first, first, spare, fall - first);
    }
}

// One long row, on every thread.

constexpr int64_t most_buckets = 2048;

/// The order of words that are their own keys.
struct WordOrder {
    static constexpr auto key_of(auto word) { return word; }
};

/// Ranges of keys that hold about equal shares of a sample. They begin where the cells of a fine
/// grid do, so that finding a key's bucket takes one look-up.
template <typename Word, typename Order>
class Buckets {
public:
    Buckets(const Word* words, int64_t length)
        : count_(std::clamp<int64_t>(length >> 14, 128, most_buckets)) {
        constexpr int64_t samples_each = 16;
        std::vector<Word> sample(count_ * samples_each), spare(sample.size());
        const int64_t step = length / std::ssize(sample);
        // The jitter keeps the sample out of step with periodic data.
        for (int64_t index = 0; index < std::ssize(sample); ++index)
            sample[index] = Order::key_of(words[index * step + index * 2654435761 % step]);
        sort_row(sample.data(), sample.data(), spare.data(), std::ssize(sample));

        least_ = sample[1];  // not the ends, where outliers are
        most_ = sample.end()[-2];
        const int cell_bits = std::bit_width(static_cast<uint64_t>(count_)) + 5;
        shift_ = std::max(static_cast<int>(std::bit_width(most_ - least_)) - cell_bits, 0);
        cells_.resize(((most_ - least_) >> shift_) + 1);
        for (int64_t bucket = 1; bucket < count_; ++bucket)
            ++cells_[(sample[bucket * samples_each] - least_) >> shift_];
        std::partial_sum(cells_.begin(), cells_.end(), cells_.begin());
    }

    int64_t count() const { return count_; }

    /// Calls `visit` with the key of each word, and its bucket.
    template <typename Visit>
    void classify(std::span<const Word> words, Visit visit) const {
        const uint16_t* const cells = cells_.data();
        const Word least = least_, most = most_;
        const int shift = shift_;
        auto cell_of = [=](Word word) {
            return (std::min(std::max(word, least), most) - least) >> shift;
        };
        // In batches, so that the cells are found by vector instructions.
        constexpr size_t batch = 64;
        for (; words.size() >= batch; words = words.subspan(batch)) {
            std::array<Word, batch> keys, found;
            for (size_t index = 0; index < batch; ++index) {
                keys[index] = Order::key_of(words[index]);
                found[index] = cell_of(keys[index]);
            }
#pragma GCC unroll 4
            for (size_t index = 0; index < batch; ++index) visit(keys[index], cells[found[index]]);
        }
        for (const Word word : words)
            visit(Order::key_of(word), cells[cell_of(Order::key_of(word))]);
    }

private:
    int64_t count_;
    Word least_ = 0, most_ = 0;
    int shift_ = 0;
    std::vector<uint16_t> cells_;
};

/// In runs of a fixed length, which the compiler turns into vectors.
template <typename Order, typename Word>
void undo_keys(Word* keys, int64_t count) {
    for (; count >= lanes<Word>; count -= lanes<Word>, keys += lanes<Word>)
        for (int lane = 0; lane < lanes<Word>; ++lane) keys[lane] = Order::bits_of(keys[lane]);
    for (Word& key : std::span(keys, count)) key = Order::bits_of(key);
}

/// Keys are made as the words are read, and undone while their bucket is still in cache.
template <typename Word, typename Order>
void sort_long_row(const Word* from, Word* to, Word* spare, int64_t length) {
    const Buckets<Word, Order> buckets(from, length);
    const int64_t parts = std::min<int64_t>(int64_t{2} * runtime::thread_count(), length >> 13);
    // For each part and bucket: first how many words it has, then where the next one goes.
    std::vector<uint32_t> places(parts * buckets.count());
    auto for_each_word = [&](auto visit) {
        runtime::share_out(parts, [&](int64_t begin, int64_t end) {
            for (int64_t part = begin; part < end; ++part) {
                // A copy, or threads would contend for the cache lines where their counts meet.
                std::array<uint32_t, most_buckets> own;
                uint32_t* const shared = &places[part * buckets.count()];
                std::copy_n(shared, buckets.count(), own.begin());
                const std::span words(from + length * part / parts,
                                      from + length * (part + 1) / parts);
                run_fast([&] {
                    buckets.classify(words, [&own, visit](Word word, int bucket) {
                        visit(word, own[bucket]++);
                    });
                });
                std::copy_n(own.begin(), buckets.count(), shared);
            }
        });
    };
    for_each_word([](Word, uint32_t) {});
    std::vector<uint32_t> starts{0};
    for (int64_t bucket = 0; bucket < buckets.count(); ++bucket) {
        uint32_t total = starts.back();
        for (int64_t part = 0; part < parts; ++part)
            total += std::exchange(places[part * buckets.count() + bucket], total);
        starts.push_back(total);
    }
    for_each_word([to](Word word, uint32_t place) {
        to[place] = word;
        // The processor's own prefetching cannot follow this many streams.
        __builtin_prefetch(reinterpret_cast<const char*>(to + place) + 64, 1);
    });

    runtime::share_out(buckets.count(), [&](int64_t begin, int64_t end) {
        for (int64_t bucket = begin; bucket < end; ++bucket) {
            Word* const words = to + starts[bucket];
            const int64_t count = starts[bucket + 1] - starts[bucket];
            sort_row(words, words, spare + starts[begin], count);
            if constexpr (!std::is_same_v<Order, WordOrder>)
                run_fast([=] { undo_keys<Order>(words, count); });
        }
    });
}

template <typename Word, typename Order>
void sort_rows(runtime::Allocator& allocator, const Word* from, Word* to, int64_t length,
               int64_t rows) {
    if (length <= longest_network && rows >= lanes<Word>)
        return sort_short_rows(from, to, length, rows);
    const bool splits = length > longest_unsplit;
    // A thread reuses the start of its share, so most of this is never touched.
    const runtime::Buffer buffer(allocator, length * (splits ? 1 : rows) * int64_t{sizeof(Word)});
    auto* const spare = static_cast<Word*>(buffer.handle());
    share_out_if(!splits && length * rows >= worth_sharing, rows, [&](int64_t begin, int64_t end) {
        for (int64_t first = begin * length; first < end * length; first += length)
            (splits ? sort_long_row<Word, Order> : sort_row<Word>)(from + first, to + first,
                                                                   spare + begin * length, length);
    });
}

}  // namespace

bool Sorter::suits(const runtime::Sorting& sorting) {
    if (is_floating(sorting.type) && sorting.length <= longest_unsplit) return false;
    return sorting.length <= UINT32_MAX;
}

void Sorter::sort(const runtime::Sorting& sorting, const void* from, int64_t offset, void* to) {
    auto sort_as = [&]<typename Word, typename Order>(Word, Order) {
        sort_rows<Word, Order>(device_.allocator, static_cast<const Word*>(from) + offset,
                               static_cast<Word*>(to), sorting.length, sorting.rows);
    };
    if (sorting.type == DType::F32) return sort_as(uint32_t{}, runtime::FloatOrder{});
    if (sorting.type == DType::U32) return sort_as(uint32_t{}, WordOrder{});
    sort_as(uint64_t{}, WordOrder{});
}

}  // namespace flashover::backends::cpu
