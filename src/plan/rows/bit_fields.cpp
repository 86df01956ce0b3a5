#include "plan/rows/bit_fields.hpp"

#include "format/geometry.hpp"
#include "plan/rows/work.hpp"

#include <utility>

namespace clframe::detail {
namespace {

constexpr EntryPoint entry{"pack.cl", "pack_general", "pack_gpu", "pack_cpu"};

wire::PackFormats pack_formats(const FrameDesc& packed, bool packs) {
    const FormatInfo& info = format_info(packed.format);
    const Component& coarsest = coarsest_component(info);
    wire::PackFormats formats{packs ? 1 : 0, coarsest.step, coarsest.cell_width, {}, {}, {}, 0, 0};
    for (std::size_t index = 0; index < components(info).size(); ++index) {
        const Component& component = info.components[index];
        const int plane = format_info(unpacked(packed).format).components[index].plane;
        for (int slot = component.offset; slot < formats.period; slot += component.step) {
            formats.planes[slot] = plane;
            formats.nths[slot] = formats.counts[plane]++;
        }
    }
    return formats;
}

} // namespace

FrameDesc unpacked(const FrameDesc& desc) {
    const FormatInfo& info = format_info(desc.format);
    if (!has_bit_fields(info)) {
        return desc;
    }
    const Format yuv = is_subsampled(info) ? Format::yuv422p10le : Format::yuv444p10le;
    return desc.with_format(info.family == Family::rgb ? Format::gbrp10le : yuv);
}

Pass pack_pass(const FrameDesc& source, const FrameDesc& destination, const Conditions& conditions,
               PackedCodes codes) {
    const bool packs = has_bit_fields(format_info(destination.format));
    wire::PackFormats formats = pack_formats(packs ? destination : source, packs);
    formats.reserved_codes =
        destination.format == Format::v210 && codes == PackedCodes::legal ? 4 : 0;
    formats.top_bits = destination.format == Format::xv30le ? 3 : 0;
    Program program = row_program(entry, {destination, source}, conditions, Reads::samples);
    program.formats = words_of(formats);
    const auto words = static_cast<int>(destination.plane_size(0).row_bytes / 4);
    // pack.cl's unit is 4 words when it packs, and 8 pixels when it unpacks.
    const RowPart part = packs ? RowPart{source.height, words, 4, 1}
                               : RowPart{source.height, source.width, 8, formats.pixels};
    Pass pass = row_pass(std::move(program), {part}, conditions);
    pass.arguments.push_back({source.width});
    return pass;
}

Plan without_bit_fields(const Geometry& geometry, const Conditions& conditions,
                        const std::function<Plan(const Geometry&)>& plan_for, PackedCodes codes) {
    Plan plan;
    Geometry planar = geometry;
    PassFrames frames{destination_frame, source_frame, second_frame, third_frame};
    const auto stand_in = [&](FrameDesc& desc, FrameNumber own, bool is_read) {
        const FrameDesc packed = std::exchange(desc, unpacked(desc));
        if (packed.format == desc.format) {
            return;
        }
        frames[to_size(own)] = plan.add_intermediate(desc);
        if (is_read) {
            plan.append(pack_pass(packed, desc, conditions, codes),
                        from_to(own, frames[to_size(own)]));
        }
    };
    stand_in(planar.source, source_frame, true);
    if (planar.second) {
        stand_in(*planar.second, second_frame, true);
    }
    if (planar.third) {
        stand_in(*planar.third, third_frame, true);
    }
    stand_in(planar.destination, destination_frame, planar.keeps_destination);
    plan.append(plan_for(planar), frames);
    if (frames[destination_frame] != destination_frame) {
        plan.append(pack_pass(planar.destination, geometry.destination, conditions,
                              planar.keeps_destination ? PackedCodes::any : codes),
                    from_to(frames[destination_frame], destination_frame));
    }
    return plan;
}

Plan in_whole_pixels(const Geometry& geometry, const Conditions& conditions,
                     const std::function<Plan(const Geometry&)>& plan_for) {
    return format_info(geometry.destination.format).family == Family::yuv
               ? without_bit_fields(geometry, conditions, plan_for, PackedCodes::any)
               : plan_for(geometry);
}

} // namespace clframe::detail
