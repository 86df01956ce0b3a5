#include <clframe/resize.hpp>

#include "format/rules.hpp"
#include "launch/forms.hpp"
#include "plan/color/light.hpp"
#include "plan/resample/resize.hpp"

namespace clframe {
namespace {

using namespace detail;

struct Resize {
    ResizeOptions options;
    PlanKey<plan_resize, ResizeOptions> key{for_planning(options)};

    void check(const Geometry& geometry) const {
        check_resize(geometry.source, geometry.destination, options);
        check_counts(geometry.source, geometry.destination);
    }

    [[nodiscard]] const LightOptions& light() const { return options.light; }
};

Resize scaling(const ScaleOptions& options) {
    return {{.filter = Filter::bilinear,
             .antialias = false,
             .crop = options.crop,
             .alpha = options.alpha,
             .light = options.light,
             .window = options.window,
             .fit = options.fit,
             .pixel_aspect = options.pixel_aspect,
             .background = options.background}};
}

} // namespace

CLFRAME_FORMS(resize, ResizeOptions, Resize{options})
CLFRAME_FORMS(scale, ScaleOptions, scaling(options))

} // namespace clframe
