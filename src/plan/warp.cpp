#include "plan/warp.hpp"

#include <clframe/deinterlace.hpp>

#include "format/options.hpp"
#include "format/rules.hpp"
#include "plan/color/light.hpp"
#include "plan/convert.hpp"
#include "plan/resample/arithmetic.hpp"
#include "plan/resample/filters.hpp"
#include "plan/rows/bit_fields.hpp"
#include "util/text.hpp"

#include <cmath>
#include <limits>

namespace clframe::detail {
namespace {

static_assert(static_cast<int>(WarpEdge::mirror) == wire::WARP_EDGE_MIRROR);

constexpr EntryPoint warp_entry{"warp.cl", "warp_general", "warp_gpu", "warp_cpu"};
constexpr EntryPoint remap_entry{"remap.cl", "remap_general", "remap_gpu", "remap_cpu"};

/// The last row of a matrix at a position, whose sign tells the side of the horizon.
double depth_at(const Homography& matrix, double x, double y) {
    return matrix.values[6] * x + matrix.values[7] * y + matrix.values[8];
}

/// Every multiple of a matrix is the same map, so its sign cannot say which side of the horizon is
/// in front. It is the source's, or where the horizon crosses the source, that of the
/// destination's centre. Returns what to divide the inverse by.
double front_depth(const Homography& matrix, const Homography& inverse, const FrameDesc& source,
                   const FrameDesc& destination) {
    const auto corners = [](const Homography& of, const FrameDesc& desc) {
        return std::minmax({depth_at(of, 0, 0), depth_at(of, desc.width, 0),
                            depth_at(of, 0, desc.height), depth_at(of, desc.width, desc.height)});
    };
    const auto [nearest, farthest] = corners(matrix, source);
    const double side = nearest >= 0 || farthest <= 0
                            ? nearest + farthest
                            : depth_at(inverse, destination.width / 2.0, destination.height / 2.0);
    const auto [lowest, highest] = corners(inverse, destination);
    return std::copysign(std::max(-lowest, highest), side);
}

wire::Grid to_position(const Component& component, const FrameDesc& desc) {
    const Sampling across = sampling_across(desc, component);
    const Sampling down = sampling_down(desc, component);
    return {{static_cast<float>(across.cell), static_cast<float>(down.cell)},
            {static_cast<float>(across.first_quarters) / 4,
             static_cast<float>(down.first_quarters) / 4}};
}

wire::Grid from_position(const Component& component, const FrameDesc& desc, Filter filter) {
    wire::Grid grid = to_position(component, desc);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        grid.scales[axis] = 1 / grid.scales[axis];
        grid.offsets[axis] =
            filter == Filter::nearest ? 0 : -grid.offsets[axis] * grid.scales[axis] - 0.5F;
    }
    return grid;
}

/// The sums are the filtered samples over 2 to this power.
int headroom_of(const Jobs& jobs, const Sampler& sampler) {
    return sampler.filter == Filter::bicubic ? headroom_bits(jobs.formats.source) : 0;
}

void write_cubics(const Sampler& sampler, int headroom, std::span<float, 8> cubics) {
    const double b = sampler.bicubic_b;
    const double c = sampler.bicubic_c;
    std::ranges::transform(std::array{b, -3 * b - 6 * c, 3 * b + 12 * c, -b - 6 * c, 6 - 2 * b, 0.0,
                                      12 * b + 6 * c - 18, 12 - 9 * b - 6 * c},
                           cubics.begin(), [&](double sixths) {
                               return static_cast<float>(std::ldexp(sixths / 6, -headroom / 2));
                           });
}

/// The codes that the sampler is to read outside the picture, after any passes that go before it.
Codes outside_codes(const Progress& progress, const Color& background) {
    const FrameDesc& source = progress.geometry.source;
    const LightOptions& light = progress.request.stages.light;
    const Color color = background_of(source, progress.destination, background);
    if (!light.linear_light) {
        const Codes codes = codes_of(source, color, light.white_nits);
        return progress.desc.format == source.format
                   ? codes
                   : converted(color_matrix(source, progress.desc), codes);
    }
    Codes codes = codes_of(progress.desc, color);
    for (double& channel : std::span{codes}.first(3)) {
        channel *= white_level(source.transfer, light.white_nits);
    }
    return codes;
}

wire::WarpJob plan_job(const Jobs& jobs, const JobOutline& outline, const Progress& progress,
                       const WarpOutside& outside) {
    const Sampler& sampler = progress.request.sampler;
    const Component& grid = outline.outputs[0];
    const Rect outputs = cells_over(whole_picture(progress.destination), grid);
    wire::WarpJob job{};
    job.recipe = outline.recipe;
    job.width = row_slots(progress.destination, grid);
    job.height = outputs.height;
    job.last_column = outputs.width - 1;
    job.tiles_across = divide_up(job.width, int{wire::WARP_TILE_WIDTH});
    job.to_position = to_position(grid, progress.destination);
    std::ranges::transform(outline.feeds, std::begin(job.feeds), [&](const Component& feed) {
        const Rect pixels = cells_over(whole_picture(progress.desc), feed);
        return wire::WarpFeed{feed.plane, pixels.width, pixels.height, 0,
                              from_position(feed, progress.desc, sampler.filter)};
    });
    std::ranges::transform(outline.outputs, std::begin(job.output_planes), &Component::plane);
    const auto pick = [](const Codes& codes) {
        return [codes](std::size_t component) { return static_cast<float>(codes[component]); };
    };
    std::ranges::transform(outline.components.inputs, std::begin(job.background),
                           pick(outside_codes(progress, outside.background)));
    std::ranges::transform(outline.components.outputs, std::begin(job.border),
                           pick(outside.border));
    job.values = stage_values(jobs.stages, outline.components, -headroom_of(jobs, sampler));
    return job;
}

/// Room for the source under a tile that is turned by any angle, where the device has that much.
int copy_bytes(const wire::ResampleFormats& formats, const Conditions& conditions) {
    constexpr int pixels = 5120;
    constexpr std::size_t most_bytes = 24576;
    int step = 1;
    for (const wire::Recipe& recipe : recipes(formats)) {
        step = std::max(step, std::ranges::max(recipe.feed_steps));
    }
    const std::size_t wanted = to_size(pixels * step * formats.source.bytes * formats.most_feeds);
    return static_cast<int>(
        std::min({wanted, most_bytes, conditions.local_memory_bytes / 32 * 16}));
}

} // namespace

void check_warp_filter(Filter filter) {
    if (filter == Filter::lanczos || filter == Filter::area) {
        refuse("a warp cannot filter with ", to_string(filter),
               "; choose from nearest, bilinear, bicubic");
    }
}

void check_warp(const Geometry& geometry, const WarpOptions& options) {
    check_warp_filter(options.filter);
    check_options(options);
    check_resampling(geometry.source, geometry.destination,
                     {.alpha = options.alpha, .light = options.light});
    check_counts(geometry.source, geometry.destination);
    if (is_interlaced(geometry.source.scan) && is_interlaced(geometry.destination.scan)) {
        refuse("a warp cannot keep fields apart, and both frames are interlaced; describe the "
               "destination as progressive");
    }
    check_color(geometry.source, options.background);
    if (options.background.kind == Color::Kind::codes && light_steps(geometry, options.light)) {
        refuse("the background is the source's codes, and this call converts light; give it as a "
               "colour");
    }
    if (const std::optional<FrameDesc>& map = geometry.second) {
        if (map->format != Format::f32x2) {
            refuse("the map is ", to_string(map->format), ", and must be f32x2");
        }
        check_same_size(*map, geometry.destination, "map", true);
    }
}

wire::WarpMatrix warp_matrix(const Homography& matrix, const FrameDesc& source,
                             const FrameDesc& destination) {
    constexpr auto largest = static_cast<double>(std::numeric_limits<float>::max());
    const Homography inverse = matrix.inverse();
    const bool is_projective = matrix.values[6] != 0 || matrix.values[7] != 0;
    const double depth =
        is_projective ? front_depth(matrix, inverse, source, destination) : inverse.values[8];
    wire::WarpMatrix made{{}, is_projective ? 1 : 0, {}};
    std::ranges::transform(inverse.values, std::begin(made.rows), [&](double value) {
        return static_cast<float>(std::clamp(value / depth, -largest, largest));
    });
    return made;
}

std::optional<Framing> shrinking_for(const Homography& matrix, const FrameDesc& source,
                                     const FrameDesc& slot) {
    // Below this ratio, a second filter costs more detail than the aliasing that it removes.
    constexpr double least_ratio = 1.1;
    const Homography inverse = matrix.inverse();
    const Point middle = inverse({slot.width / 2.0, slot.height / 2.0});
    const auto ratio_along = [&](double x, double y) {
        const Point from = matrix({middle.x - x / 2, middle.y - y / 2});
        const Point to = matrix({middle.x + x / 2, middle.y + y / 2});
        const double ratio =
            1 / std::sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
        return ratio > least_ratio ? std::min(ratio, 1.0 * max_side) : 1;
    };
    const double across = ratio_along(1, 0);
    const double down = ratio_along(0, 1);
    if (across == 1 && down == 1) {
        return std::nullopt;
    }

    // A horizon in the slot would make its corners say nothing of what it shows.
    Framing shown = Framing::plain(whole_picture(source), slot.width, slot.height);
    std::array<double, 4> xs{};
    std::array<double, 4> ys{};
    std::array<bool, 4> sides{};
    for (std::size_t i = 0; i < 4; ++i) {
        const Point corner{i % 2 == 0 ? 0.0 : slot.width, i < 2 ? 0.0 : slot.height};
        sides[i] = depth_at(inverse, corner.x, corner.y) > 0;
        xs[i] = inverse(corner).x;
        ys[i] = inverse(corner).y;
    }
    const auto [left, right] = std::ranges::minmax(xs);
    const auto [top, bottom] = std::ranges::minmax(ys);
    if (std::ranges::count(sides, sides[0]) == 4 && std::isfinite(right - left + bottom - top)) {
        shown.window = {left, top, right - left, bottom - top};
    }
    // Both filters together reach 4 shrunken pixels.
    const Rect crop = shown.near_window(4 * std::max(across, down));
    return Framing::plain(crop, static_cast<int>(std::ceil(crop.width / across)),
                          static_cast<int>(std::ceil(crop.height / down)));
}

void add_warp_pass(Progress& progress, const Jobs& jobs, const WarpOutside& outside) {
    const Sampler& sampler = progress.request.sampler;
    const Conditions& conditions = progress.conditions;
    wire::Warping warping{jobs.formats,
                          static_cast<int>(sampler.filter),
                          static_cast<int>(outside.edge),
                          {},
                          progress.destination.width,
                          progress.destination.height,
                          {}};
    write_cubics(sampler, headroom_of(jobs, sampler), warping.cubics);
    int tiles = 0;
    for (std::size_t index = 0; index < wire::MAX_JOBS; ++index) {
        wire::WarpJob& job = warping.jobs[index];
        job.tiles_across = 1;
        if (index < jobs.outlines.size()) {
            job = plan_job(jobs, jobs.outlines[index], progress, outside);
            tiles += job.tiles_across * divide_up(job.height, int{wire::WARP_TILE_HEIGHT});
        }
        job.tiles_end = tiles;
    }

    const bool is_remap = progress.geometry.second.has_value();
    Program program{is_remap ? remap_entry : warp_entry, conditions.shape_for_words(),
                    SAMPLER_DIRECT};
    program.sources = is_remap ? 3 : 1;
    program.light = has_light(jobs.formats);
    program.local_bytes = 16; // OpenCL C has no arrays of size 0.
    if (program.shape != Shape::general) {
        program.formats = words_of(jobs.formats);
        program.tuning = words_of(wire::WarpTuning{warping.filter});
    }
    program.alignment = conditions.source_alignment(program.shape);
    if (program.shape == Shape::gpu) {
        program.local_bytes = copy_bytes(jobs.formats, conditions);
    }
    // More work-items finish a picture sooner, which counts where its tiles are too few to fill a
    // GPU.
    constexpr int few_tiles = 2048;
    const bool has_one_plane = jobs.outlines.size() == 1 && jobs.formats.most_feeds == 1;
    const bool takes_more =
        sampler.filter == Filter::bicubic || (has_one_plane && tiles < few_tiles);
    Pass pass = grouped_pass(std::move(program), takes_more ? 128 : 64, conditions);
    pass.groups = to_size(tiles);
    pass.tables = std::make_shared<const Words>(words_of(warping));
    pass.frames[second_frame] = is_remap ? second_frame : no_frame;
    pass.takes_values = true;
    pass.takes_details = !is_remap;
    progress.plan.append(std::move(pass),
                         {destination_frame, progress.frame, second_frame, no_frame});
}

namespace {

Plan plan_sampling(const Geometry& geometry, const WarpOptions& options,
                   const Conditions& conditions) {
    const FrameDesc source = unpacked(geometry.source);
    const FrameDesc destination = unpacked(geometry.destination);
    const Color background = background_of(source, destination, options.background);
    const double white_nits = options.light.white_nits;
    const Codes border = light_steps(geometry, options.light)
                             ? codes_of(destination, background, white_nits)
                             : converted(color_matrix(source, destination),
                                         codes_of(source, background, white_nits));
    const Request request{
        {.filter = options.filter, .bicubic_b = options.bicubic_b, .bicubic_c = options.bicubic_c},
        Framing::plain(whole_picture(source), destination.width, destination.height),
        {options.alpha, is_named(options.background) ? Color{Color::Kind::codes, border} : Color{},
         options.light}};
    return plan_request(geometry, request, conditions, [&](Progress& progress) {
        const Jobs jobs =
            make_jobs(format_info(progress.desc.format), format_info(destination.format),
                      progress.stages_to(destination));
        add_warp_pass(progress, jobs, {options.edge, options.background, border});
    });
}

} // namespace

Plan plan_warp(const Geometry& geometry, const WarpOptions& options, const Conditions& conditions) {
    // A matrix can include the turn between two orientations. A map cannot, so its source is turned
    // first.
    if (geometry.second && !turn_between(geometry.source, geometry.destination).is_none()) {
        Geometry rest = geometry;
        rest.source = laid_like(geometry.source, geometry.destination);
        Plan plan;
        const int turned = plan.append_intermediate(
            rest.source, plan_convert({rest.source, geometry.source}, {}, conditions));
        plan.append(plan_sampling(rest, options, conditions),
                    {destination_frame, turned, second_frame, no_frame});
        return plan;
    }
    return plan_sampling(geometry, options, conditions);
}

} // namespace clframe::detail
