#include "plan/measure/peak.hpp"

#include "cl/wire/peak.h"
#include "plan/measure/passes.hpp"
#include "plan/resample/resize.hpp"

#include <cmath>

namespace clframe::detail {

Geometry peak_counts_geometry(const FrameDesc& source) {
    constexpr double most_pixels = 65536;
    // Where a sample lies makes no difference to a histogram.
    const FrameDesc stored =
        source.with_tags({.scan = Scan::progressive, .orientation = Orientation::upright});
    const auto step =
        static_cast<int>(std::ceil(std::sqrt(1.0 * source.width * source.height / most_pixels)));
    FrameDesc grid = stored.with_format(Format::gbrp10le)
                         .resized(divide_up(source.width, step), divide_up(source.height, step));
    grid.range = Range::full;
    return Geometry{grid, stored}.of_one_picture();
}

Plan plan_peak_counts(const Geometry& geometry, const Conditions& conditions) {
    const FrameDesc& grid = geometry.destination;

    Plan plan;
    const int sampled = plan.append_intermediate(
        grid, plan_resize(geometry, {.filter = Filter::nearest, .alpha = Alpha::independent},
                          conditions));
    plan.append(plan_histogram({grid, grid}, whole_picture(grid), wire::PEAK_CODES,
                               3 * wire::PEAK_CODES, conditions.well_aligned()),
                from_to(sampled, destination_frame));
    return plan;
}

Plan plan_peak_following(const Geometry& /*geometry*/, const Conditions& conditions) {
    constexpr EntryPoint entry{"peak.cl", "peak_general", "peak_gpu", "peak_cpu"};
    Pass pass = grouped_pass({entry, conditions.shape}, wire::PEAK_BUCKETS, conditions);
    pass.frames = from_to(no_frame, destination_frame);
    pass.takes_values = true;
    return pass;
}

void read_measured_peak(Plan& plan) {
    for (Pass& pass : plan.passes) {
        if (!pass.program.light || !pass.takes_values) {
            continue;
        }
        pass.program.sources = wire::MAX_SOURCES;
        pass.frames[third_frame] = third_frame;
        // A table maker reads the same table of items.
        if (pass.table_maker) {
            Pass maker = *pass.table_maker;
            maker.program.sources = wire::MAX_SOURCES;
            pass.table_maker = std::make_shared<const Pass>(std::move(maker));
        }
    }
    if (plan.spare && plan.spare->light) {
        plan.spare->sources = wire::MAX_SOURCES;
    }
}

} // namespace clframe::detail
