#include "plan/resample/stencil_pass.hpp"

#include "plan/resample/stencils.hpp"

#include <algorithm>

namespace clframe::detail {
namespace {

std::span<const wire::StencilJob> jobs(const wire::Stencils& stencils) {
    return std::span{stencils.jobs}.first(to_size(stencils.job_count));
}

/// The bytes that one output of a job takes in a row of a unit that is `width` pixels wide.
int row_bytes(const wire::ResampleFormats& formats, const wire::StencilJob& job,
              const wire::Output& output, int width) {
    return width / job.cell_width * output.step * destination_coding(formats).bytes;
}

/// Calls `visit(job, feed, stride_bytes)` for each feed of each job.
template <typename Visit>
void for_each_feed(const wire::ResampleFormats& formats, const wire::Stencils& stencils,
                   const Visit& visit) {
    for (const wire::StencilJob& job : jobs(stencils)) {
        const wire::Recipe& recipe = formats.recipes[job.recipe];
        for (int i = 0; i < recipe.feed_count; ++i) {
            visit(job, job.feeds[i], recipe.feed_steps[i] * formats.source.bytes);
        }
    }
}

/// The bytes that a unit of this width covers in each source and destination row.
std::vector<int> unit_shares(const wire::ResampleFormats& formats, const wire::Stencils& stencils,
                             int width) {
    std::vector<int> shares;
    for_each_feed(formats, stencils, [&](auto& job, auto& feed, int stride) {
        shares.push_back(width / job.cell_width / feed.across.phases * feed.across.advance *
                         stride);
    });
    for (const wire::StencilJob& job : jobs(stencils)) {
        for (const wire::Output& output : outputs(formats.recipes[job.recipe])) {
            shares.push_back(row_bytes(formats, job, output, width));
        }
    }
    return shares;
}

/// The narrowest unit that covers whole words in every row and 16 bytes in one. A narrow unit keeps
/// the accesses of neighbouring work-items close together.
int unit_width(const wire::ResampleFormats& formats, const wire::Stencils& stencils) {
    for (int width = 4;; width *= 2) {
        const std::vector<int> shares = unit_shares(formats, stencils, width);
        if (std::ranges::max(shares) >= 16 &&
            std::ranges::all_of(shares, [](int bytes) { return bytes != 0 && bytes % 4 == 0; })) {
            return width;
        }
    }
}

/// The words of local memory that collect a unit's outputs. It needs none if each of its rows can
/// be stored with one aligned access.
int buffered_words(const wire::ResampleFormats& formats, const wire::Stencils& stencils, int width,
                   int height, bool aligned) {
    int samples = 0;
    bool direct = aligned;
    for (const wire::StencilJob& job : jobs(stencils)) {
        for (const wire::Output& output : outputs(formats.recipes[job.recipe])) {
            samples += width / job.cell_width * height / job.cell_height;
            direct = direct && 16 % row_bytes(formats, job, output, width) == 0;
        }
    }
    return direct ? 0 : samples * destination_coding(formats).bytes / 4;
}

/// Chooses the units, and what they read. Returns false if that is more than the kernel holds.
bool size_units(const wire::ResampleFormats& formats, wire::Stencils& stencils, bool aligned) {
    const int width = stencils.unit_width = unit_width(formats, stencils);
    // The light stage is unrolled for each row of a unit, and would outgrow the instruction cache.
    // Its outputs are never subsampled, so half as many rows are enough.
    stencils.unit_height = (has_light(formats) ? 1 : 2) * wire::MOST_PHASES;
    int footprint_bytes = 0;
    for_each_feed(formats, stencils, [&](auto& job, auto& feed, int stride) {
        const auto extent = [](const wire::StencilAxis& axis, int outputs) {
            return first_tap(axis, outputs - 1) + axis.taps - axis.firsts[0];
        };
        stencils.footprint_rows = std::max(
            stencils.footprint_rows, extent(feed.down, stencils.unit_height / job.cell_height));
        footprint_bytes =
            std::max(footprint_bytes, extent(feed.across, width / job.cell_width) * stride);
    });
    // The kernel reads in aligned accesses of up to 16 bytes, which may add 4 words.
    stencils.footprint_words = round_up(footprint_bytes, 16) / 4 + 4;
    stencils.buffered_words =
        buffered_words(formats, stencils, width, stencils.unit_height, aligned);
    return width <= wire::MOST_UNIT_WIDTH && stencils.footprint_rows <= wire::MOST_FOOTPRINT_ROWS &&
           stencils.footprint_words <= wire::MOST_FOOTPRINT_WORDS;
}

/// Narrows the interiors to whole units. Returns the outputs that are left outside them, if any
/// unit is inside.
std::optional<int> place_units(const wire::Resampling& head, FoundStencils& found) {
    const auto unit_size = [&](int job) {
        return std::pair{found.stencils.unit_width / found.stencils.jobs[job].cell_width,
                         found.stencils.unit_height / found.stencils.jobs[job].cell_height};
    };
    wire::Region& units = found.launch.units = {0, 0, max_side, max_side};
    for (int job = 0; job < head.job_count; ++job) {
        const auto [across, down] = unit_size(job);
        const wire::Region& inside = found.launch.interiors[job];
        units = {std::max(units.left, divide_up(inside.left, across)),
                 std::max(units.top, divide_up(inside.top, down)),
                 std::min(units.right, inside.right / across),
                 std::min(units.bottom, inside.bottom / down)};
    }
    if (units.left >= units.right || units.top >= units.bottom) {
        return std::nullopt;
    }
    const int unit_count = (units.right - units.left) * (units.bottom - units.top);
    int edge_outputs = 0;
    for (int job = 0; job < head.job_count; ++job) {
        const auto [across, down] = unit_size(job);
        found.launch.interiors[job] = {units.left * across, units.top * down, units.right * across,
                                       units.bottom * down};
        edge_outputs += head.jobs[job].width * head.jobs[job].height - unit_count * across * down;
    }
    return edge_outputs;
}

/// suit_gpu() and suit_cpu() fill in what their shape needs of the stencils and the pass. They
/// return false if that shape cannot run these stencils.
bool suit_gpu(const wire::Resampling& head, const Conditions& conditions, FoundStencils& found,
              Pass& pass) {
    const bool aligned = conditions.alignment.rows == ALIGNED_ALL;
    const std::optional<int> edge_outputs =
        size_units(head.formats, found.stencils, aligned) ? place_units(head, found) : std::nullopt;
    const int buffered = found.stencils.buffered_words;
    pass.group_size = conditions.group_size(128);
    // The kernel reads up to 4 words past the end of the last row.
    pass.program.local_bytes = (static_cast<int>(pass.group_size) * buffered + 4) * 4;
    pass.program.alignment = aligned ? ALIGNED_ALL : ALIGNED_NOTHING;
    if (!edge_outputs || pass.group_size < wire::SEGMENT ||
        to_size(pass.program.local_bytes) >= conditions.local_memory_bytes) {
        return false;
    }
    const wire::Region& units = found.launch.units;
    const int items = round_up(units.right - units.left, buffered != 0 ? wire::SEGMENT : 1) *
                      (units.bottom - units.top);
    found.launch.edge_groups = divide_up(*edge_outputs, static_cast<int>(pass.group_size));
    pass.groups = to_size(found.launch.edge_groups) + divide_up(to_size(items), pass.group_size);
    return true;
}

bool suit_cpu(const wire::Resampling& head, FoundStencils& found, Pass& pass) {
    for (wire::Region& inside : std::span{found.launch.interiors}.first(to_size(head.job_count))) {
        // The kernel assumes that each run of outputs starts at phase 0.
        inside.left = round_up(inside.left, int{wire::MOST_PHASES});
        inside.right -= inside.right % wire::MOST_PHASES;
        if (inside.right - inside.left < wire::STENCIL_RUN) {
            return false;
        }
    }
    found.launch.band_rows = 32;
    pass.program.local_bytes = 16; // Unused, but OpenCL C has no arrays of size 0.
    pass.groups = to_size(divide_up(head.jobs[0].height, found.launch.band_rows));
    return true;
}

} // namespace

std::optional<Pass> stencil_pass(const EntryPoint& entry, const Resampling& resampling,
                                 const Conditions& conditions) {
    // A GPU's tiles resize floats faster, since their loads lie closer together.
    if (conditions.shape == Shape::gpu && resampling.reads_floats() && !resampling.keeps_size) {
        return std::nullopt;
    }
    std::optional<FoundStencils> found = find_stencils(resampling);
    Pass pass{{entry, conditions.shape, SAMPLER_STENCIL}};
    if (!found ||
        !(conditions.shape == Shape::gpu ? suit_gpu(resampling.head, conditions, *found, pass)
                                         : suit_cpu(resampling.head, *found, pass))) {
        return std::nullopt;
    }
    pass.program.tuning = words_of(found->stencils);
    pass.arguments.push_back(words_of(found->launch));
    return pass;
}

} // namespace clframe::detail
