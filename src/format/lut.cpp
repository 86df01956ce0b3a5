#include "format/lut.hpp"

#include "util/integers.hpp"
#include "util/text.hpp"

#include <bit>
#include <cmath>

namespace clframe {
namespace {

using namespace detail;

void check_domain(const LutDomain& domain) {
    for (std::size_t i = 0; i < 3; ++i) {
        const float width = domain.max[i] - domain.min[i];
        if (!(width > 0) || !std::isnormal(width)) {
            refuse("the LUT's domain goes from ", domain.min[i], " to ", domain.max[i],
                   "; its end must be above its start");
        }
    }
}

} // namespace

Lut::Lut(int points, std::span<const float> values, const LutDomain& domain)
    : points_{points}, domain_{domain} {
    if (points < min_points || points > max_points) {
        refuse("a LUT has from ", min_points, " to ", max_points, " points a side, not ", points);
    }
    const std::size_t count = to_size(points * points * points);
    if (values.size() != 3 * count) {
        refuse("a LUT of ", points, " points a side has ", 3 * count, " values, not ",
               values.size());
    }
    check_domain(domain);
    std::vector<std::int32_t> nodes(4 * count);
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!(std::abs(values[i]) <= largest_lut_value)) {
            refuse("value ", i, " of the LUT is ", values[i], ", which is not between ",
                   -largest_lut_value, " and ", largest_lut_value);
        }
        nodes[i / 3 * 4 + i % 3] = std::bit_cast<std::int32_t>(values[i]);
    }
    nodes_ = std::make_shared<const std::vector<std::int32_t>>(std::move(nodes));
}

std::vector<float> Lut::values() const {
    std::vector<float> all(nodes_->size() / 4 * 3);
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] = std::bit_cast<float>((*nodes_)[i / 3 * 4 + i % 3]);
    }
    return all;
}

} // namespace clframe
