#include <clframe/fill.hpp>

#include "launch/blocking.hpp"
#include "plan/rows/patterns.hpp"

#include <bit>

namespace clframe {
namespace {

using namespace detail;

struct Fill {
    Color color;

    /// What a format cannot hold shows when its pattern is made.
    static void check(const Geometry& /*geometry*/) {}

    [[nodiscard]] Plan plan(const Geometry& geometry, const Conditions& conditions) const {
        return plan_fill(geometry, color, conditions);
    }

    /// By their bits, since a float frame tells a negative zero from a positive one.
    friend bool operator==(const Fill& a, const Fill& b) {
        using Bits = std::array<std::uint64_t, max_components>;
        return a.color.kind == b.color.kind &&
               std::bit_cast<Bits>(a.color.values) == std::bit_cast<Bits>(b.color.values);
    }
};

} // namespace

Event fill(const Stream& stream, const Frame& destination, const Color& color) {
    return fill(stream, std::span{&destination, 1}, color);
}

Event fill(const Stream& stream, std::span<const Frame> destinations, const Color& color) {
    return run(stream, Fill{color}, {}, destinations);
}

Result fill(const Context& context, const FrameDesc& destination, const Color& color) {
    return run_blocking(context, Fill{color}, {}, destination);
}

} // namespace clframe
