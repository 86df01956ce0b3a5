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

/// Blurs a view where it lies, with the passes of blur().
Plan plan_blur_view(const Geometry& geometry, const BlurOptions& options,
                    const Conditions& conditions) {
    const Geometry same{geometry.destination, geometry.destination};
    Plan plan;
    // The conditions take the view for a destination, and the first pass reads it.
    Conditions reading = conditions;
    reading.alignment.source_words = conditions.alignment.destination_words;
    reading.alignment.rows =
        conditions.alignment.rows == ALIGNED_ALL ? ALIGNED_ALL : ALIGNED_NOTHING;
    const int blurred =
        plan.append_intermediate(same.source, plan_blur(same, options, reading), destination_frame);
    plan.append(plan_move(same, {}, conditions), from_to(blurred, destination_frame));
    return plan;
}

struct Blur final : PlannedBy<plan_blur, BlurOptions> {
    using PlannedBy::PlannedBy;

    [[nodiscard]] static FrameDesc destination(const FrameDesc& source) { return source; }

    void check(const Geometry& geometry) const override {
        check_blur_options(first_argument());
        check_same_pictures(geometry.source, geometry.destination);
        check_resampling(geometry.source, geometry.source, {first_argument().alpha});
    }

    [[nodiscard]] std::shared_ptr<const Values> values(const Geometry& geometry) const override {
        return std::make_shared<const Values>(light_values(geometry.source, geometry.source, {}));
    }
};

/// For the frames that cl/blur.cl does not take. Each rectangle has a plan and launches of its own.
Event blur_views(const Stream& stream, const Frame& frame, std::span<const Rect> rects,
                 const BlurOptions& options) {
    const FrameDesc& desc = frame.desc();
    const auto values = Blur{options}.values({desc, desc});
    const PlanKey<plan_blur_view, BlurOptions> key{options};
    std::list<Frame> views;
    std::vector<Item> items;
    for (std::size_t index = 0; index < rects.size(); ++index) {
        if (const Rect rect = visible_part(rects[index], index, desc); rect.width != 0) {
            items.push_back(item_within(
                stream, views.emplace_back(frame.crop(on_whole_blocks(rect, desc))), key));
            items.back().values = values;
        }
    }
    return run_items(stream, items, false);
}

} // namespace

CLFRAME_FORMS_BY_SOURCE(blur, BlurOptions, Blur{options})

Event blur_rects(const Stream& stream, const Frame& frame, std::span<const Rect> rects,
                 const BlurOptions& options) {
    const TracedCall call{stream, "blur_rects"};
    Item model = item_within(stream, frame);
    Blur{options}.check({frame.desc(), frame.desc()});
    if (!suits_blur_kernel(frame.desc(), options)) {
        return blur_views(stream, frame, rects, options);
    }
    BlurItems made = blur_items(rects, frame.desc());
    const PlanKey<plan_blur_rects, BlurOptions, int> key{options, made.turned_rows};
    model.planner = key;
    std::vector<Item> items(made.details.size(), model);
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i].details = std::move(made.details[i]);
    }
    return run_items(stream, items, false);
}

} // namespace clframe
