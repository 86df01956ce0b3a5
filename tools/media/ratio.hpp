#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

namespace media {

struct Ratio {
    std::int64_t numerator = 0;
    std::int64_t denominator = 0;

    [[nodiscard]] bool is_known() const { return numerator != 0 && denominator != 0; }

    friend bool operator==(const Ratio&, const Ratio&) = default;
};

/// Such as `30000:1001`.
inline std::string to_string(Ratio ratio) {
    return std::to_string(ratio.numerator) + ':' + std::to_string(ratio.denominator);
}

/// A close ratio with terms up to `most`: the last such convergent of the continued fraction.
inline Ratio shortened(Ratio ratio, std::int64_t most) {
    if (std::max(ratio.numerator, ratio.denominator) <= most) {
        return ratio;
    }
    if (!ratio.is_known()) {
        return {};
    }
    Ratio before{0, 1};
    Ratio best{1, 0};
    for (Ratio rest = ratio; rest.denominator != 0;
         rest = {rest.denominator, rest.numerator % rest.denominator}) {
        const std::int64_t whole = rest.numerator / rest.denominator;
        const Ratio next{whole * best.numerator + before.numerator,
                         whole * best.denominator + before.denominator};
        if (std::max(next.numerator, next.denominator) > most) {
            break;
        }
        before = std::exchange(best, next);
    }
    if (best.is_known()) {
        return best;
    }
    return best.numerator == 0 ? Ratio{1, most} : Ratio{most, 1};
}

} // namespace media
