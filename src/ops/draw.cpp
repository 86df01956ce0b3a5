#include "plan/rects/draw.hpp"

#include "launch/run.hpp"

namespace clframe {
namespace {

using namespace detail;

struct Draw {
    static void check(const Geometry& /*geometry*/) {}

    [[nodiscard]] static Plan plan(const Geometry& geometry, const Conditions& conditions) {
        return plan_draw(geometry, conditions);
    }

    friend bool operator==(const Draw&, const Draw&) = default;
};

} // namespace

Event draw(const Stream& stream, const Frame& frame, std::span<const DrawItem> items) {
    Item item = item_within(stream, frame);
    item.details = draw_details(items, frame.desc());
    return run_items(stream, Draw{}, {&item, item.details.extent[0] != 0 ? 1U : 0U}, true);
}

} // namespace clframe
