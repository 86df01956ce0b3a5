#include "plan/rows/shifts.hpp"

#include "format/geometry.hpp"
#include "plan/rows/samplewise.hpp"

namespace clframe::detail {

Pass shift_pass(const Geometry& geometry, int shift, const Conditions& conditions) {
    constexpr EntryPoint entry{"convert.cl", "convert_general", "convert_gpu", "convert_cpu"};
    wire::SamplewiseFormats formats = samplewise_formats(geometry, true);
    formats.shift = shift;
    return samplewise_pass(entry, geometry, formats, conditions);
}

} // namespace clframe::detail
