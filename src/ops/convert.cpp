#include <clframe/convert.hpp>

#include "launch/forms.hpp"
#include "plan/color/light.hpp"
#include "plan/convert.hpp"

namespace clframe {
namespace {

using namespace detail;

struct Convert {
    ConvertOptions options;
    PlanKey<plan_convert, ConvertOptions> key{for_planning(options)};

    void check(const Geometry& geometry) const {
        check_convert(geometry.source, geometry.destination, options);
    }

    [[nodiscard]] const LightOptions& light() const { return options.light; }
};

} // namespace

CLFRAME_FORMS(convert, ConvertOptions, Convert{options})

} // namespace clframe
