#include "plan/color/light.hpp"

#include "format/geometry.hpp"
#include "format/lut.hpp"
#include "plan/color/blue_noise.hpp"
#include "plan/color/primaries.hpp"
#include "plan/color/tone_curve.hpp"
#include "util/text.hpp"

#include <limits>

namespace clframe {
namespace {

constexpr detail::EnumNames<ToneMap, 3> tone_maps{"tone map", {"bt2390", "per_channel", "clip"}};

} // namespace

std::string_view to_string(ToneMap tone_map) {
    return tone_maps.name(tone_map);
}

ToneMap parse_tone_map(std::string_view name) {
    return tone_maps.parse(name);
}

namespace detail {
namespace {

static_assert(static_cast<int>(Transfer::hlg) == wire::TRANSFER_HLG &&
              static_cast<int>(ToneMap::clip) == wire::TONE_MAP_CLIP);

constexpr double pq_nits = 10000;
constexpr double hlg_nits = 1000;
constexpr double usual_pq_peak_nits = 1000;
/// Below this, the knee of the tone curve from 10,000 nits would come close to black.
constexpr double lowest_peak_nits = 40;
constexpr double no_peak = std::numeric_limits<double>::infinity();

bool is_linear_float(const FrameDesc& desc) {
    return desc.transfer == Transfer::linear && is_float(format_info(desc.format).sample);
}

/// The light at which the signal is 1.
double unit_nits(const FrameDesc& desc, const LightOptions& options) {
    if (!is_hdr(desc.transfer)) {
        return options.white_nits;
    }
    return desc.transfer == Transfer::pq ? pq_nits : hlg_nits;
}

/// It is 0 if there is none, so that nothing is tone-mapped.
double source_peak(const FrameDesc& source, const LightOptions& options) {
    if (source.transfer == Transfer::pq) {
        return options.source_peak_nits.value_or(source.peak_nits.value_or(usual_pq_peak_nits));
    }
    return is_linear_float(source) ? options.source_peak_nits.value_or(0)
                                   : unit_nits(source, options);
}

double destination_peak(const FrameDesc& destination, const LightOptions& options) {
    if (destination.transfer == Transfer::pq) {
        return options.destination_peak_nits.value_or(pq_nits);
    }
    return is_linear_float(destination) ? no_peak : unit_nits(destination, options);
}

/// Without `map`, the destination has the source's light whatever its tags say.
FrameDesc with_target_tags(FrameDesc destination, const FrameDesc& source,
                           const LightOptions& options) {
    if (!options.map) {
        destination.transfer = source.transfer;
        destination.primaries = source.primaries;
    }
    return destination;
}

/// Whether any peaks that these options stand for could need the tone curve.
bool may_map_tones(const FrameDesc& source, const FrameDesc& destination, LightOptions options) {
    if (options.source_peak_nits || source.transfer == Transfer::pq) {
        options.source_peak_nits = pq_nits;
    }
    if (options.destination_peak_nits) {
        options.destination_peak_nits = lowest_peak_nits;
    }
    return options.map && source_peak(source, options) > destination_peak(destination, options);
}

void check_nits(std::string_view name, std::optional<double> nits, double lowest) {
    if (nits && !(*nits >= lowest && *nits <= pq_nits)) {
        refuse(name, ' ', *nits, " is not between ", lowest, " and ", pq_nits, " nits");
    }
}

void check_tags(const FrameDesc& source, const FrameDesc& destination,
                const LightOptions& options) {
    const auto require = [](bool is_given, std::string_view tag, std::string_view need) {
        if (!is_given) {
            refuse(tag, " unspecified, and ", need, " needs that tag");
        }
    };
    if (options.map || options.linear_light) {
        require(source.transfer != Transfer::unspecified, "the source's transfer is",
                options.map ? "mapping" : "filtering in linear light");
    }
    if (!options.map) {
        return;
    }
    require(destination.transfer != Transfer::unspecified, "the destination's transfer is",
            "mapping");
    // Frames that name no primaries are taken to share them, which HDR and SDR seldom do.
    if (source.primaries != destination.primaries ||
        is_hdr(source.transfer) != is_hdr(destination.transfer)) {
        require(source.primaries != Primaries::unspecified, "the source's primaries are",
                "mapping");
        require(destination.primaries != Primaries::unspecified, "the destination's primaries are",
                "mapping");
    }
    if (source.transfer == Transfer::pq && !options.source_peak_nits) {
        check_nits("the source's peak_nits", source.peak_nits, 1);
    }
}

/// Only HLG asks for these, and its own primaries are BT.2020's.
void write_luminance(Primaries primaries, std::span<float, 3> weights) {
    const Triple row =
        xyz_from_rgb(primaries == Primaries::unspecified ? Primaries::bt2020 : primaries)[1];
    std::ranges::transform(row, weights.begin(), [](double w) { return static_cast<float>(w); });
}

void write_mapping(const FrameDesc& source, const FrameDesc& destination,
                   const LightOptions& options, wire::CallValues& values) {
    write_luminance(source.primaries, values.source_luminance);
    write_luminance(destination.primaries, values.destination_luminance);
    const double from = unit_nits(source, options);
    const double to = unit_nits(destination, options);
    const double peak = destination_peak(destination, options);
    values.tone = tone_curve(source_peak(source, options), peak, from);
    values.peak = static_cast<float>(peak / to);
    const Square primaries =
        source.primaries == destination.primaries
            ? identity
            : product(inverse(xyz_from_rgb(destination.primaries)), xyz_from_rgb(source.primaries));
    for (std::size_t i = 0; i < 9; ++i) {
        values.primaries[i] = static_cast<float>(primaries[i / 3][i % 3] * from / to);
    }
}

wire::LutShape lut_shape(const Lut& lut) {
    wire::LutShape shape{lut.points(), {1, lut.points(), lut.points() * lut.points()}, {}, {}};
    for (std::size_t i = 0; i < 3; ++i) {
        shape.scales[i] = 1 / (lut.domain().max[i] - lut.domain().min[i]);
        shape.offsets[i] = -lut.domain().min[i] * shape.scales[i];
    }
    return shape;
}

} // namespace

void check_light(const FrameDesc& source, const FrameDesc& destination,
                 const LightOptions& options) {
    tone_maps.check(options.tone_map);
    check_nits("the source's peak", options.source_peak_nits, 1);
    check_nits("the destination's peak", options.destination_peak_nits, lowest_peak_nits);
    check_nits("white", options.white_nits, lowest_peak_nits);
    if (!uses_light(options)) {
        return;
    }
    for (const Format format : {source.format, destination.format}) {
        if (format_info(format).family == Family::array) {
            refuse(to_string(format), " is a plain array and has no light; describe it as a "
                                      "picture, such as rgbf32le");
        }
    }
    check_tags(source, destination, options);
}

bool plan_alike(LightOptions a, LightOptions b) {
    const auto take_values = [](LightOptions& options) {
        return std::array{std::exchange(options.source_peak_nits, {}).has_value(),
                          std::exchange(options.destination_peak_nits, {}).has_value(),
                          std::exchange(options.lut, nullptr) != nullptr};
    };
    return take_values(a) == take_values(b) && a == b;
}

wire::LightSteps light_steps(const FrameDesc& source, const FrameDesc& destination,
                             const LightOptions& options) {
    const FrameDesc target = with_target_tags(destination, source, options);
    const bool maps_tones = may_map_tones(source, target, options);
    const bool curves_cancel = source.transfer == target.transfer &&
                               source.primaries == target.primaries && !maps_tones &&
                               !options.linear_light && !(options.map && is_linear_float(source));
    return {is_linear_float(source) ? 0 : 1,
            static_cast<int>(curves_cancel ? Transfer::unspecified : source.transfer),
            static_cast<int>(maps_tones ? options.tone_map : ToneMap::clip),
            static_cast<int>(curves_cancel ? Transfer::unspecified : target.transfer),
            options.lut != nullptr ? 1 : 0,
            format_info(target.format).bits > 12 || options.lut != nullptr ? 1 : 0};
}

Values light_values(const FrameDesc& source, const FrameDesc& destination,
                    const LightOptions& options) {
    wire::CallValues values{};
    if (options.map || options.linear_light) {
        write_mapping(source, with_target_tags(destination, source, options), options, values);
    }
    if (options.lut != nullptr) {
        values.lut = lut_shape(*options.lut);
    }
    return {words_of(values),
            {options.lut != nullptr ? LutAccess::nodes(*options.lut) : nullptr,
             options.dither ? blue_noise() : nullptr}};
}

} // namespace detail
} // namespace clframe
