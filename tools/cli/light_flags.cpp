#include "cli/light_flags.hpp"

#include "cli/shared_options.hpp"

#include <fmt/format.h>

namespace cli {
namespace {

using namespace clframe;

template <int Lowest>
double parse_nits(std::string_view text) {
    const std::optional<double> nits = tools::parse_number<double>(text);
    if (!nits || !(*nits >= Lowest && *nits <= 10000)) {
        refuse_value(text, fmt::format("a number of nits from {} to 10000", Lowest));
    }
    return *nits;
}

Primaries usual_primaries(Transfer transfer) {
    return is_hdr(transfer) ? Primaries::bt2020 : Primaries::bt709;
}

Matrix matrix_of(Primaries primaries) {
    if (primaries == Primaries::bt601_525 || primaries == Primaries::bt601_625) {
        return Matrix::bt601;
    }
    return primaries == Primaries::bt2020 ? Matrix::bt2020 : Matrix::bt709;
}

} // namespace

void LightFlags::add_input_options(const OptionGroup& group) {
    group.value("--in-transfer", "T", in_transfer_, parse_transfer,
                "bt709, gamma22, srgb, linear, pq or hlg");
    group.value("--in-primaries", "P", in_primaries_, parse_primaries,
                "bt601-525, bt601-625, bt709, p3 or bt2020");
    group.value("--peak", "NITS", options_.source_peak_nits, parse_nits<1>,
                "The brightest light of PQ input (1000)");
}

void LightFlags::add_options(const OptionGroup& group) {
    group.value("--transfer", "T", transfer_, parse_transfer,
                "Convert to this curve; from HDR to SDR, that maps tones");
    group.value("--primaries", "P", primaries_, parse_primaries, "Convert to these colours");
    group.value("--tone-map", "M", options_.tone_map, parse_tone_map,
                "bt2390 (default), per_channel or clip");
    group.value("--white", "NITS", options_.white_nits, parse_nits<40>,
                "The light of SDR white (203)");
    group.text("--lut", "FILE.cube", lut_path_, "A 3D LUT to apply after that");
    group.flag("--linear-light", options_.linear_light, true, "Filter light, and not codes");
    group.flag("--dither", options_.dither, true, "Add blue noise before rounding");
}

void LightFlags::assume_tags(media::VideoInfo& input) const {
    FrameDesc& desc = input.desc;
    const bool is_whole = desc.transfer != Transfer::unspecified &&
                          (desc.primaries != Primaries::unspecified || !maps());
    if (!is_whole && !recognize_light(input.color, desc)) {
        throw std::runtime_error{fmt::format(
            "clframe cannot convert from the input's colour metadata ({}); say what is nearest to "
            "it with --in-transfer and --in-primaries",
            visible_loss(input.color, {}))};
    }
    const auto check_known = [](bool is_unspecified, int number, std::string_view name) {
        if (is_unspecified && number != TagNumbers::unspecified) {
            throw std::runtime_error{fmt::format("clframe lacks the input's {0}, number {1} of "
                                                 "H.273; name the nearest with --in-{0}",
                                                 name, number)};
        }
    };
    check_known(desc.transfer == Transfer::unspecified, desc.came_as.transfer, "transfer");
    if (desc.transfer == Transfer::unspecified) {
        const bool is_video = !input.from_pictures && media::family(desc.format) != Family::rgb;
        desc.transfer = is_video ? Transfer::bt709 : Transfer::srgb;
    }
    if (maps() && desc.primaries == Primaries::unspecified) {
        check_known(true, desc.came_as.primaries, "primaries");
        desc.primaries = usual_primaries(desc.transfer);
    }
}

void LightFlags::open(media::VideoInfo& input, bool names_matrix, const media::Notify& notify) {
    if (lut_path_) {
        lut_ = Lut::load_cube(*lut_path_);
    }
    FrameDesc& desc = input.desc;
    read_light_chunks(input.color, desc);
    desc.transfer = in_transfer_.value_or(desc.transfer);
    desc.primaries = in_primaries_.value_or(desc.primaries);
    if (maps() || options_.linear_light) {
        assume_tags(input);
    }
    if (is_hdr(desc.transfer)) {
        if (desc.primaries == Primaries::unspecified &&
            desc.came_as.primaries == TagNumbers::unspecified) {
            desc.primaries = Primaries::bt2020;
        }
        desc.matrix = names_matrix || input.names_matrix ? desc.matrix : Matrix::bt2020;
        input.matrix_in_doubt = false;
    }
    if (options_.source_peak_nits && desc.transfer == Transfer::pq) {
        desc.peak_nits = static_cast<float>(*options_.source_peak_nits);
    } else if (options_.source_peak_nits && desc.transfer != Transfer::linear) {
        notify("--peak has no effect, since the input is not PQ; if it is, give --in-transfer pq");
    }
}

LightOptions LightFlags::options() const {
    LightOptions options = options_;
    options.map = maps();
    options.lut = lut_ ? &*lut_ : nullptr;
    return options;
}

FrameDesc LightFlags::applied_to(FrameDesc output) const {
    const FrameDesc input = output;
    output.transfer = transfer_.value_or(input.transfer);
    output.primaries =
        primaries_.value_or(transfer_ ? usual_primaries(*transfer_) : input.primaries);
    if (output.primaries != input.primaries) {
        output.matrix = matrix_of(output.primaries);
    } else if (is_hdr(output.transfer) != is_hdr(input.transfer)) {
        output.matrix = is_hdr(output.transfer) ? Matrix::bt2020 : matrix_of(output.primaries);
    }
    if (output.transfer != input.transfer) {
        output.peak_nits.reset();
    }
    return output;
}

media::ColorMetadata LightFlags::metadata(const media::VideoInfo& input, const FrameDesc& output,
                                          media::FileType type) const {
    const bool is_retagged = maps() || in_transfer_ || in_primaries_;
    if (!is_retagged && input.from_pictures) {
        return carried_color(input.color, type, output.format);
    }
    return carried_color(media::light_chunks(output), type, output.format);
}

} // namespace cli
