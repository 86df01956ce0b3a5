#include "plan/measure/passes.hpp"

#include "cl/wire/measures.h"
#include "format/light.hpp"
#include "plan/color/primaries.hpp"
#include "plan/convert.hpp"
#include "plan/rows/bit_fields.hpp"

#include <bit>
#include <cmath>

namespace clframe::detail {
namespace {

constexpr EntryPoint sums_entry{"sums.cl", "sums_general", "sums_gpu", "sums_cpu"};
constexpr EntryPoint histogram_entry{"histogram.cl", "histogram_general", "histogram_gpu",
                                     "histogram_cpu"};
constexpr EntryPoint ssim_entry{"ssim.cl", "ssim_general", "ssim_gpu", "ssim_cpu"};

constexpr int sums_words = max_components * sizeof(wire::Sums) / sizeof(std::int32_t);

/// Whether its values may need more than 17 bits, so that SSIM makes 16-bit codes of them.
bool is_wide(const FormatInfo& info) {
    return is_float(info.sample) || info.sample == SampleType::s32;
}

/// One pass while it is being planned.
struct Measuring {
    /// Finds the parts, but not how they are divided.
    Measuring(int measure, const FrameDesc& desc, const Rect& rect);

    /// With one work-item of `lanes` on a CPU, and else with a group of work-items that have one.
    void choose_program(const EntryPoint& entry, int lanes, const Conditions& conditions);

    /// Gives each work-group whole rows, of about that many bytes.
    void divide_into_bands(std::size_t band_bytes);

    [[nodiscard]] std::span<wire::MeasuredPart> parts() { return {argument.parts, part_count}; }
    [[nodiscard]] int period_of(const wire::MeasuredPart& part) const {
        return &part == &argument.parts[1] ? formats.second_period : formats.period;
    }
    [[nodiscard]] int longest_period() const {
        return std::max(formats.period, formats.second_period);
    }
    [[nodiscard]] bool is_cpu() const { return pass->program.shape == Shape::cpu; }

    /// Each part's `groups_end` has only its own groups until now.
    [[nodiscard]] Pass finish();

    wire::MeasureFormats formats{};
    wire::Measured argument{};
    std::size_t part_count = 0;
    std::optional<Pass> pass;
};

Measuring::Measuring(int measure, const FrameDesc& desc, const Rect& rect) {
    const FormatInfo& info = format_info(desc.format);
    formats.measure = measure;
    formats.coding = coding(info);
    formats.period = formats.second_period = info.components[0].step;
    argument.result_words = sums_words;
    // Interlaced rows of chroma alternate between the fields, as those of luma do.
    const Rect blocks = on_whole_blocks(rect, desc);
    const Rect both_fields{rect.x, blocks.y, rect.width, blocks.height};
    const auto all =
        components(info).first(measure == wire::MEASURE_LIGHT ? 1 : components(info).size());
    for (const Component& own : all) {
        // Components that share a plane and a step follow each other.
        if (&own == all.data() || own.plane != (&own)[-1].plane || own.step != (&own)[-1].step) {
            const Rect cells = cells_over(own.cell_height > 1 ? both_fields : rect, own);
            formats.second_period = part_count == 1 ? own.step : formats.second_period;
            argument.parts[part_count++] = {own.plane,
                                            cells.x * own.step * formats.coding.bytes,
                                            cells.y,
                                            cells.width * own.step,
                                            cells.height,
                                            0,
                                            0,
                                            wire::NO_COMPONENT * 0x1111};
        }
        parts().back().components ^= (wire::NO_COMPONENT ^ static_cast<int>(&own - all.data()))
                                     << 4 * own.offset;
    }
}

void Measuring::choose_program(const EntryPoint& entry, int lanes, const Conditions& conditions) {
    const Shape shape = conditions.shape_for_words();
    // Any sampler but that of rows has 16 lanes on a CPU.
    Program program{entry, shape, shape == Shape::cpu && lanes > 1 ? SAMPLER_DIRECT : SAMPLER_ROWS};
    const bool starts_on_chunks =
        std::ranges::all_of(parts(), [](const auto& part) { return part.left_bytes % 16 == 0; });
    if (shape == Shape::gpu && conditions.alignment.rows == ALIGNED_ALL && starts_on_chunks) {
        program.alignment = ALIGNED_ALL;
    }
    pass = grouped_pass(std::move(program), 256, conditions);
    if (formats.measure == wire::MEASURE_DIFFERENCE ||
        formats.measure == wire::MEASURE_SIMILARITY) {
        pass->program.sources = wire::MAX_SOURCES;
        pass->frames[second_frame] = second_frame;
    }
}

void Measuring::divide_into_bands(std::size_t band_bytes) {
    for (wire::MeasuredPart& part : parts()) {
        const std::size_t row_bytes = to_size(part.samples * formats.coding.bytes);
        part.groups_end = divide_up(part.rows, static_cast<int>(divide_up(band_bytes, row_bytes)));
        part.band_rows = divide_up(part.rows, part.groups_end);
        part.groups_end = divide_up(part.rows, part.band_rows);
    }
}

Pass Measuring::finish() {
    int groups = 0;
    for (wire::MeasuredPart& part : argument.parts) {
        part.groups_end = groups += part.groups_end;
    }
    pass->groups = to_size(groups);
    pass->program.formats = words_of(formats);
    pass->arguments = {words_of(argument)};
    return *pass;
}

/// A pass, after the one that clears its result.
Plan started(const Pass& pass, int result_words = sums_words) {
    constexpr std::size_t words_for_a_group = 16384;
    Pass start = pass;
    start.kernel = "measure_start";
    start.groups = divide_up(to_size(result_words), words_for_a_group);
    Plan plan{start};
    plan.passes.push_back(pass);
    return plan;
}

/// sums.cl relies on these sizes, at which a lane gets at most 32,768 values.
Pass sums_pass(Measuring own, const Conditions& conditions) {
    own.choose_program(sums_entry, 16, conditions);
    own.divide_into_bands(own.is_cpu() ? 256 << 10 : own.pass->group_size * 384);
    return own.finish();
}

Pass histogram_pass(const FrameDesc& desc, const Rect& rect, int bins, int result_words,
                    const Conditions& conditions) {
    Measuring own{wire::MEASURE_HISTOGRAM, desc, rect};
    own.choose_program(histogram_entry, 1, conditions);
    own.argument.bins = bins;
    own.argument.result_words = result_words;
    // All counts up to a power of two share a program.
    const std::size_t entries = own.formats.coding.bytes == 1
                                    ? 256
                                    : std::bit_ceil(std::max(to_size(bins), std::size_t{256}));
    const std::size_t copy_bytes =
        to_size(own.longest_period()) * (entries + wire::TABLE_GAP) * sizeof(std::uint32_t);
    // Several copies should fit a CPU's first cache, and leave a GPU room for several groups.
    const std::size_t room =
        std::min(conditions.local_memory_bytes / 2, std::max<std::size_t>(copy_bytes, 24 << 10));
    const std::size_t copies =
        std::bit_floor(std::min<std::size_t>(room / copy_bytes, own.is_cpu() ? 4 : 32));
    own.formats.entries = static_cast<int>(entries);
    own.formats.copies = static_cast<int>(copies);
    own.pass->program.local_bytes = static_cast<int>(std::max<std::size_t>(copies * copy_bytes, 4));
    // A band is long enough to be worth clearing and adding up the counters.
    own.divide_into_bands(std::max<std::size_t>(
        own.is_cpu() ? 128 << 10 : own.pass->group_size * 512, copies == 1 ? 4 * copy_bytes : 0));
    return own.finish();
}

Pass ssim_pass(const FrameDesc& desc, const Rect& rect, const Conditions& conditions) {
    const FormatInfo& info = format_info(desc.format);
    Measuring own{wire::MEASURE_SIMILARITY, desc, rect};
    const int bytes = own.formats.coding.bytes;
    // Sorting the words of larger pixels into lanes would take long to compile.
    own.choose_program(ssim_entry, own.longest_period() * bytes <= 4 ? 16 : 1, conditions);
    Program& program = own.pass->program;
    const int lanes = program.sampler == SAMPLER_ROWS ? 1 : 16;
    program.fixed = bytes == 1;

    // The four moments of each slot of a strip. A GPU keeps them in registers.
    const int strip_bytes = own.longest_period() * lanes * (program.fixed ? 16 : 32);
    const auto room =
        static_cast<int>(std::min<std::size_t>(conditions.local_memory_bytes / 2, 32 << 10));
    own.formats.strips =
        own.is_cpu() ? std::max(room / strip_bytes - 1, 1) : (strip_bytes <= 32 ? 4 : 2);
    program.local_bytes = (own.formats.strips + 1) * strip_bytes;
    for (wire::MeasuredPart& part : own.parts()) {
        part.band_rows = own.is_cpu() ? 96 : 32;
        const int across =
            divide_up(part.samples / own.period_of(part), 4 * lanes * own.formats.strips);
        part.groups_end =
            divide_up(across * divide_up(part.rows, part.band_rows), program.group_size);
    }

    // As FFmpeg has them, for sums over 64 samples.
    const double highest = std::ldexp(1, is_wide(info) ? 16 : info.bits) - 1;
    own.argument.stabilizers[0] =
        static_cast<float>(std::round(0.01 * 0.01 * highest * highest * 64));
    own.argument.stabilizers[1] =
        static_cast<float>(std::round(0.03 * 0.03 * highest * highest * 64 * 63));
    return own.finish();
}

} // namespace

Plan plan_stats(const Geometry& geometry, const Rect& rect, const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        return started(sums_pass({wire::MEASURE_STATS, planar.source, rect}, conditions));
    });
}

Plan plan_histogram(const Geometry& geometry, const Rect& rect, int bins, int result_words,
                    const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        return started(histogram_pass(planar.source, rect, bins, result_words, conditions),
                       result_words);
    });
}

Plan plan_compare(const Geometry& geometry, const Rect& rect, bool ssim,
                  const Conditions& conditions) {
    return without_bit_fields(geometry, conditions, [&](const Geometry& planar) {
        const FrameDesc& desc = planar.source;
        if (ssim && !is_wide(format_info(desc.format))) {
            return started(ssim_pass(desc, rect, conditions));
        }
        Plan plan = started(sums_pass({wire::MEASURE_DIFFERENCE, desc, rect}, conditions));
        if (ssim) {
            plan.passes.push_back(ssim_pass(desc, rect, conditions));
        }
        return plan;
    });
}

FrameDesc rgb_for_light(const FrameDesc& source) {
    FrameDesc rgb = source.with_format(
        is_float(format_info(source.format).sample) ? Format::gbrpf32le : Format::gbrp16le);
    rgb.range = Range::full;
    return rgb;
}

Plan plan_light_levels(const Geometry& geometry, const Rect& rect, const Conditions& conditions) {
    const FrameDesc rgb = rgb_for_light(geometry.source);
    const Light light = assumed_light(geometry.source);
    Measuring own{wire::MEASURE_LIGHT, rgb, rect};
    own.formats.transfer = static_cast<int>(light.transfer);
    std::ranges::transform(xyz_from_rgb(light.primaries)[1], own.argument.luminance,
                           [](double weight) { return static_cast<float>(weight); });

    Plan plan;
    const int converted =
        plan.append_intermediate(rgb, plan_convert({rgb, geometry.source}, {}, conditions));
    plan.append(started(sums_pass(own, conditions.well_aligned())),
                from_to(converted, destination_frame));
    return plan;
}

} // namespace clframe::detail
