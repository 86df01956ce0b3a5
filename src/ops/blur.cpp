#include "plan/rects/blur.hpp"

#include "format/rules.hpp"
#include "launch/forms.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/filters.hpp"
#include "plan/resample/resize.hpp"
#include "util/text.hpp"

namespace clframe {
namespace {

using namespace detail;

/// A resize to the same size, with the blur for its filter.
struct Blur {
    BlurOptions options;

    [[nodiscard]] ResizeOptions as_resize() const {
        return {.edge = options.edge, .alpha = options.alpha};
    }

    [[nodiscard]] static FrameDesc destination(const FrameDesc& source) { return source; }

    void check(const Geometry& geometry) const {
        check_blur_options(options);
        check_same_pictures(geometry.source, geometry.destination);
        check_resize(geometry.source, geometry.destination, as_resize());
    }

    [[nodiscard]] Plan plan(const Geometry& geometry, const Conditions& conditions) const {
        return plan_resize(geometry, as_resize(), conditions, &options);
    }

    [[nodiscard]] static Values values(const Geometry& geometry) {
        return light_values(geometry.source, geometry.destination, {});
    }

    friend bool operator==(const Blur&, const Blur&) = default;
};

struct BlurRects {
    BlurOptions options;
    int turned_rows = 0;

    void check(const Geometry& geometry) const {
        Blur{options}.check({geometry.destination, geometry.destination});
        if (options.alpha == Alpha::straight &&
            has_alpha(format_info(geometry.destination.format))) {
            refuse("rectangles are blurred with independent alpha; blur() takes straight alpha");
        }
    }

    [[nodiscard]] Plan plan(const Geometry& geometry, const Conditions& conditions) const {
        return plan_blur_rects(geometry, options, turned_rows, conditions);
    }

    friend bool operator==(const BlurRects&, const BlurRects&) = default;
};

Blur blurring(const BlurOptions& options) {
    return {options};
}

} // namespace

CLFRAME_FORMS_BY_SOURCE(blur, BlurOptions, blurring)

Event blur_rects(const Stream& stream, const Frame& frame, std::span<const Rect> rects,
                 const BlurOptions& options) {
    const Item model = item_within(stream, frame);
    BlurRects{options}.check(model.geometry);
    BlurItems made = blur_items(rects, frame.desc());
    std::vector<Item> items(made.details.size(), model);
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i].details = std::move(made.details[i]);
    }
    return run_items(stream, BlurRects{options, made.turned_rows}, items, false);
}

} // namespace clframe
