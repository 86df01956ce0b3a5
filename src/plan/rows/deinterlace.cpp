#include "plan/rows/deinterlace.hpp"

#include "plan/rows/bit_fields.hpp"
#include "plan/rows/work.hpp"
#include "util/text.hpp"

namespace clframe::detail {
namespace {

constexpr EntryPoint entry{"deinterlace.cl", "deinterlace_general", "deinterlace_gpu",
                           "deinterlace_cpu"};

/// Neighbouring output rows read mostly the same source rows, so a GPU's work-item makes this many,
/// and finds those in its cache.
constexpr int gpu_rows = 8;

} // namespace

void check_can_deinterlace(const FrameDesc& source) {
    const FormatInfo& info = format_info(source.format);
    if (is_float(info.sample) || is_signed(info.sample)) {
        refuse("cannot deinterlace ", info.name, "; that takes unsigned samples of 8 to 16 bits");
    }
}

Plan plan_deinterlace(const Geometry& geometry, const DeinterlaceOptions& options,
                      const Conditions& conditions) {
    const Field first = options.first_field.value_or(
        geometry.source.scan == Scan::bottom_first ? Field::bottom : Field::top);
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        const wire::Fields fields{coding(format_info(planar.source.format)),
                                  (first == Field::top) == options.second_field ? 1 : 0,
                                  options.second_field ? 1 : 0};
        Conditions own = conditions;
        own.shape = conditions.shape_for_samples();
        Program program = row_program(entry, planar, own, Reads::samples);
        program.sampler = SAMPLER_DIRECT;
        program.sources = planar.second ? 3 : 1;
        program.formats = program.shape != Shape::general ? words_of(fields.coding) : Words{};
        std::vector<RowPart> parts = plane_parts(planar.destination);
        for (RowPart& part : parts) {
            part.gpu_rows = gpu_rows;
        }
        Pass pass = row_pass(std::move(program), parts, conditions);
        pass.arguments.push_back(words_of(fields));
        if (planar.second) {
            pass.frames = {destination_frame, source_frame, second_frame, third_frame};
        }
        return pass;
    });
}

} // namespace clframe::detail
