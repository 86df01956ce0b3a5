#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/harness.hpp"

#include <cmath>

using namespace clframe;
using namespace test;

TEST_CASE("convert: a shift between signed and unsigned samples saturates") {
    using enum Format;
    const std::vector<std::pair<Format, Format>> pairs{
        {u8x1, s32x1}, {u16x2, s32x2}, {gray10le, s32x1}, {s8x1, s32x1}, {s16x1, s32x1},
        {u8x1, s16x1}, {s8x1, u16x1},  {u8x1, s8x1},      {s32x1, s8x1}, {s32x1, u16x1}};
    const Stream stream{context()};
    for (const auto& [from, to] : pairs) {
        for (const Pattern pattern : {Pattern::noise, Pattern::extremes}) {
            const Picture source{{from, 67, 3}, pattern, 1};
            const Frame result{context(), source.desc().with_format(to)};
            convert(stream, send(stream, source), result, {.depth_rule = DepthRule::shift});
            const Spelling made = spell(to);
            Exact expected = source.values();
            for (std::vector<double>& channel : expected) {
                for (double& value : channel) {
                    value = std::floor(std::ldexp(value, made.bits - source.spelling().bits));
                    value = std::clamp(value, made.lowest(), made.highest());
                }
            }
            INFO(to_string(from) << " to " << to_string(to));
            check_exact(fetch(stream, result), expected);
        }
    }
}
