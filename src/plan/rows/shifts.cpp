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

Plan by_way_of_planes(const Geometry& geometry, const Conditions& conditions,
                      const std::function<Plan(const Geometry&)>& plan_for) {
    const FrameDesc& packed = geometry.destination;
    const FormatInfo& info = format_info(packed.format);
    if (!is_packed_422(info)) {
        return plan_for(geometry);
    }
    Geometry planar = geometry;
    planar.destination = packed.with_format(info.bits == 8 ? Format::yuv422p : Format::yuv422p10le);
    Plan plan;
    const int between = plan.add_intermediate(planar.destination);
    plan.append(plan_for(planar), from_to(source_frame, between));
    plan.append(shift_pass({packed, planar.destination}, 0, conditions),
                from_to(between, destination_frame));
    return plan;
}

} // namespace clframe::detail
