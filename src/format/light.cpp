#include "format/light.hpp"

#include "format/geometry.hpp"
#include "util/text.hpp"

namespace clframe::detail {
namespace {

/// H.273 reserves 0 and 3, and encoders that know no better write them.
bool is_meaningful(int number) {
    return number != 0 && number != 3 && number != TagNumbers::unspecified;
}

bool names_transfer(const FrameDesc& desc) {
    return desc.transfer != Transfer::unspecified || lacking_transfer(desc);
}

bool names_primaries(const FrameDesc& desc) {
    return desc.primaries != Primaries::unspecified || lacking_primaries(desc);
}

/// Screens show the same codes alike under all of these.
bool is_display_gamma(Transfer transfer) {
    return !is_hdr(transfer) && transfer != Transfer::linear;
}

bool is_wide(Primaries primaries) {
    return primaries == Primaries::p3 || primaries == Primaries::bt2020;
}

Transfer usual_transfer(const FrameDesc& desc) {
    return family(desc) == Family::yuv ? Transfer::bt709 : Transfer::srgb;
}

Primaries usual_primaries(Transfer transfer) {
    return is_hdr(transfer) ? Primaries::bt2020 : Primaries::bt709;
}

/// Whether whoever takes the result would show the source's transfer as SDR.
bool must_become_sdr(const FrameDesc& source, const FrameDesc& result, Medium medium) {
    if (medium == Medium::plain_picture) {
        return !is_display_gamma(source.transfer);
    }
    const bool is_for_screens = family(result) != Family::yuv;
    const bool has_few_bits = format_info(result.format).bits == 8 &&
                              (is_for_screens || format_info(source.format).bits > 8);
    return is_hdr(source.transfer) && (medium == Medium::tensor || has_few_bits);
}

bool can_name_primaries(Medium medium) {
    return medium == Medium::memory || medium == Medium::y4m || medium == Medium::tagged_picture;
}

void check_known(std::optional<int> lacking, std::string_view tag, std::string_view role) {
    if (lacking) {
        refuse("clframe lacks the ", role, "'s ", tag, ", number ", *lacking,
               " of H.273, and this call has to convert its light; tag it with the nearest ", tag);
    }
}

} // namespace

std::optional<int> lacking_transfer(const FrameDesc& desc) {
    const int number = desc.came_as.transfer;
    return desc.transfer == Transfer::unspecified && is_meaningful(number) &&
                   !tags_of({.transfer = number}).transfer
               ? std::optional{number}
               : std::nullopt;
}

std::optional<int> lacking_primaries(const FrameDesc& desc) {
    const int number = desc.came_as.primaries;
    return desc.primaries == Primaries::unspecified && is_meaningful(number) &&
                   !tags_of({.primaries = number}).primaries
               ? std::optional{number}
               : std::nullopt;
}

FrameDesc with_light_of(const FrameDesc& source, FrameDesc destination, Medium medium) {
    if (family(source) == Family::array || family(destination) == Family::array) {
        return destination;
    }
    bool inherits_primaries = false;
    if (!names_transfer(destination)) {
        if (must_become_sdr(source, destination, medium)) {
            destination.transfer = usual_transfer(destination);
        } else {
            destination.transfer = source.transfer;
            destination.came_as.transfer = source.came_as.transfer;
            destination.peak_nits =
                destination.peak_nits ? destination.peak_nits : source.peak_nits;
            inherits_primaries =
                can_name_primaries(medium) || is_hdr(source.transfer) || !is_wide(source.primaries);
        }
    }
    if (!names_primaries(destination)) {
        destination.primaries =
            inherits_primaries ? source.primaries : usual_primaries(destination.transfer);
        destination.came_as.primaries = source.came_as.primaries;
    }
    // Other programs ignore a picture's transfer without its primaries, and the reverse. Nor do
    // they take HDR for BT.2020 unless they are told.
    const bool needs_both =
        medium == Medium::tagged_picture || (medium == Medium::y4m && is_hdr(destination.transfer));
    if (needs_both && names_transfer(destination) != names_primaries(destination)) {
        const Light light = assumed_light(destination);
        if (names_transfer(destination)) {
            destination.primaries = light.primaries;
        } else {
            destination.transfer = light.transfer;
        }
    }
    return destination;
}

Light assumed_light(const FrameDesc& desc) {
    const Transfer transfer =
        desc.transfer != Transfer::unspecified ? desc.transfer : usual_transfer(desc);
    return {transfer,
            desc.primaries != Primaries::unspecified ? desc.primaries : usual_primaries(transfer)};
}

void check_light_is_known(const FrameDesc& desc, std::string_view role) {
    check_known(lacking_transfer(desc), "transfer", role);
    check_known(lacking_primaries(desc), "primaries", role);
}

LightChange light_change(const FrameDesc& source, const FrameDesc& destination) {
    const FrameDesc result = with_light_of(source, destination);
    const Light from = assumed_light(source);
    if (family(source) == Family::array || family(result) == Family::array) {
        return {from, from};
    }
    // What is only assumed is converted where the difference is plain to see.
    Light to = assumed_light(result);
    if (source.transfer == Transfer::unspecified && is_display_gamma(to.transfer)) {
        to.transfer = from.transfer;
    }
    if (family(source) == Family::gray ||
        (!names_primaries(source) && !is_wide(from.primaries) && !is_wide(to.primaries))) {
        to.primaries = from.primaries;
    }
    const bool may_differ =
        (names_transfer(source) && lacking_transfer(source) != lacking_transfer(result)) ||
        (names_primaries(source) && lacking_primaries(source) != lacking_primaries(destination) &&
         names_primaries(destination));
    if (from != to || may_differ) {
        check_light_is_known(source, "source");
        check_light_is_known(result, "destination");
    }
    if (is_hdr(to.transfer) && !names_transfer(source) && family(source) == Family::yuv &&
        source.matrix == Matrix::bt2020) {
        refuse("the source has BT.2020's matrix and no transfer, so it may be SDR or HDR, and the "
               "destination is ",
               to_string(to.transfer), "; tag the source with its transfer");
    }
    return {from, to};
}

} // namespace clframe::detail
