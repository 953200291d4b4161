// Batcher's merge exchange: a fixed list of comparisons that sorts any input of one length.
#pragma once

#include <bit>
#include <utility>
#include <vector>

namespace flashover {

/// Each pair names two places, of which the first is to get the lesser element.
inline std::vector<std::pair<int, int>> sorting_network(int length) {
    std::vector<std::pair<int, int>> pairs;
    const int half = static_cast<int>(std::bit_ceil(static_cast<unsigned>(length))) / 2;
    for (int bit = half; bit > 0; bit /= 2) {
        auto compare_at = [&](int distance, int side) {
            for (int place = 0; place + distance < length; ++place)
                if ((place & bit) == side) pairs.emplace_back(place, place + distance);
        };
        compare_at(bit, 0);
        for (int span = half; span > bit; span /= 2) compare_at(span - bit, bit);
    }
    return pairs;
}

}  // namespace flashover
