#include "plan/rects/blur.hpp"

#include "format/rules.hpp"
#include "launch/forms.hpp"
#include "plan/color/light.hpp"
#include "plan/rects/rects.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/resize.hpp"
#include "plan/rows/moves.hpp"

#include <list>

namespace clframe {
namespace {

using namespace detail;

struct Blur {
    BlurOptions options;

    [[nodiscard]] static FrameDesc destination(const FrameDesc& source) { return source; }

    void check(const Geometry& geometry) const {
        check_blur_options(options);
        check_same_pictures(geometry.source, geometry.destination);
        check_resampling(geometry.source, geometry.source, {options.alpha});
    }

    [[nodiscard]] Plan plan(const Geometry& geometry, const Conditions& conditions) const {
        return plan_blur(geometry, options, conditions);
    }

    [[nodiscard]] static Values values(const Geometry& geometry) {
        return light_values(geometry.source, geometry.source, {});
    }

    friend bool operator==(const Blur&, const Blur&) = default;
};

struct BlurRects {
    BlurOptions options;
    int turned_rows = 0;

    void check(const Geometry& geometry) const {
        Blur{options}.check({geometry.destination, geometry.destination});
    }

    [[nodiscard]] Plan plan(const Geometry& geometry, const Conditions& conditions) const {
        return plan_blur_rects(geometry, options, turned_rows, conditions);
    }

    friend bool operator==(const BlurRects&, const BlurRects&) = default;
};

/// Blurs a view where it lies, with the passes of blur().
struct BlurView {
    BlurOptions options;

    static void check(const Geometry& /*geometry*/) {}

    [[nodiscard]] Plan plan(const Geometry& geometry, const Conditions& conditions) const {
        const Geometry same{geometry.destination, geometry.destination};
        Plan plan;
        const int blurred = plan.add_intermediate(same.source);
        plan.append(Blur{options}.plan(same, conditions), from_to(destination_frame, blurred));
        plan.append(plan_move(same, {}, conditions), from_to(blurred, destination_frame));
        return plan;
    }

    friend bool operator==(const BlurView&, const BlurView&) = default;
};

/// For the frames that cl/blur.cl does not take. Each rectangle has a plan and launches of its own.
Event blur_views(const Stream& stream, const Frame& frame, std::span<const Rect> rects,
                 const BlurOptions& options) {
    const FrameDesc& desc = frame.desc();
    const auto values = std::make_shared<const Values>(Blur::values({desc, desc}));
    std::list<Frame> views;
    std::vector<Item> items;
    for (std::size_t index = 0; index < rects.size(); ++index) {
        if (const Rect rect = visible_part(rects[index], index, desc); rect.width != 0) {
            items.push_back(
                item_within(stream, views.emplace_back(frame.crop(on_whole_blocks(rect, desc)))));
            items.back().values = values;
        }
    }
    return run_items(stream, BlurView{options}, items, false);
}

Blur blurring(const BlurOptions& options) {
    return {options};
}

} // namespace

CLFRAME_FORMS_BY_SOURCE(blur, BlurOptions, blurring)

Event blur_rects(const Stream& stream, const Frame& frame, std::span<const Rect> rects,
                 const BlurOptions& options) {
    const Item model = item_within(stream, frame);
    BlurRects{options}.check(model.geometry);
    if (!suits_blur_kernel(frame.desc(), options)) {
        return blur_views(stream, frame, rects, options);
    }
    BlurItems made = blur_items(rects, frame.desc());
    std::vector<Item> items(made.details.size(), model);
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i].details = std::move(made.details[i]);
    }
    return run_items(stream, BlurRects{options, made.turned_rows}, items, false);
}

} // namespace clframe
