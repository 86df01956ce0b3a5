#include <clframe/convert.hpp>

#include "launch/forms.hpp"
#include "plan/color/light.hpp"
#include "plan/convert.hpp"

namespace clframe {
namespace {

using namespace detail;

struct Convert {
    ConvertOptions options;

    void check(const Geometry& geometry) const {
        check_convert(geometry.source, geometry.destination, options);
    }

    [[nodiscard]] Plan plan(const Geometry& geometry, const Conditions& conditions) const {
        return plan_convert(geometry, options, conditions);
    }

    [[nodiscard]] const LightOptions& light() const { return options.light; }

    friend bool operator==(const Convert& a, const Convert& b) {
        return equal_plans(a.options, b.options);
    }
};

Convert converting(const ConvertOptions& options) {
    return {options};
}

} // namespace

CLFRAME_FORMS(convert, ConvertOptions, converting)

} // namespace clframe
