#include <clframe/convert.hpp>

#include "launch/forms.hpp"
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

    friend bool operator==(const Convert&, const Convert&) = default;
};

Convert converting(const ConvertOptions& options) {
    return {options};
}

} // namespace

CLFRAME_FORMS(convert, ConvertOptions, converting)

} // namespace clframe
