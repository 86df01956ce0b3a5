#include "media/color_metadata.hpp"

#include "media/bytes.hpp"
#include "media/formats.hpp"

#include <cmath>
#include <initializer_list>

namespace media {
namespace {

using namespace std::string_view_literals;

/// Whether `bytes` start with these 32-bit numbers, give or take the rounding of their writers.
bool has_numbers(std::string_view bytes, std::initializer_list<std::size_t> numbers) {
    constexpr std::size_t tolerance = 100;
    std::size_t at = 0;
    return std::ranges::all_of(numbers, [&](std::size_t number) {
        const std::size_t found = number_at(bytes, 4 * at++, 4);
        return std::max(found, number) - std::min(found, number) <= tolerance;
    });
}

/// A tag's data, after its type.
std::string_view profile_tag(std::string_view profile, std::string_view name) {
    constexpr std::size_t table = 132;
    constexpr std::size_t entry_bytes = 12;
    const std::size_t end = table + number_at(profile, table - 4, 4) * entry_bytes;
    for (std::size_t at = table; at < std::min(end, profile.size()); at += entry_bytes) {
        if (profile.substr(at, 4) == name) {
            return bytes_at(profile, number_at(profile, at + 4, 4) + 8,
                            std::max<std::size_t>(number_at(profile, at + 8, 4), 8) - 8);
        }
    }
    return {};
}

/// By its primaries, and for the curve by its name, which may be in UTF-16.
bool is_srgb(std::string_view profile) {
    std::string name{profile_tag(profile, "desc")};
    std::erase(name, '\0');
    return contains(name, "sRGB") && !contains(name, "inear") && !contains(name, "g10") &&
           has_numbers(profile_tag(profile, "rXYZ"), {28578, 14581, 912}) &&
           has_numbers(profile_tag(profile, "gXYZ"), {25241, 46981, 6362}) &&
           has_numbers(profile_tag(profile, "bXYZ"), {9376, 3972, 46799});
}

bool is_display_p3(std::string_view profile) {
    std::string name{profile_tag(profile, "desc")};
    std::erase(name, '\0');
    return (contains(name, "Display P3") || contains(name, "sP3")) &&
           has_numbers(profile_tag(profile, "rXYZ"), {33759, 15807}) &&
           has_numbers(profile_tag(profile, "gXYZ"), {19135, 45367, 2745});
}

/// cLLI and mDCV count in these.
constexpr float steps_per_nit = 10000;

std::string_view chunk_of(const ColorMetadata& color, const char* name) {
    const auto found = color.chunks.find(name);
    return found != color.chunks.end() ? std::string_view{found->second} : std::string_view{};
}

bool differs_from_srgb(const ColorMetadata& all, std::string_view chunk, std::string_view data) {
    if (chunk == "cICP") {
        return data != "\x01\x0D\x00\x01"sv;
    }
    // Either of these overrides gAMA and cHRM.
    if (!all.profile.empty() || all.chunks.contains("sRGB")) {
        return false;
    }
    return (chunk == "gAMA" && !has_numbers(data, {45455})) ||
           (chunk == "cHRM" &&
            !has_numbers(data, {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000}));
}

} // namespace

bool profile_applies(const std::string& profile, clframe::Format format) {
    constexpr std::size_t color_space = 16;
    return bytes_at(profile, color_space, 4) == (has_color(format) ? "RGB " : "GRAY");
}

void read_light_chunks(const ColorMetadata& color, clframe::FrameDesc& desc) {
    const std::string_view numbers = chunk_of(color, "cICP");
    if (numbers.size() != 4) {
        return;
    }
    desc.came_as.primaries = static_cast<unsigned char>(numbers[0]);
    desc.came_as.transfer = static_cast<unsigned char>(numbers[1]);
    desc.primaries = clframe::primaries_of_number(desc.came_as.primaries);
    desc.transfer = clframe::transfer_of_number(desc.came_as.transfer);
    // The content's own peak goes last, and so wins.
    for (const std::size_t steps :
         {number_at(chunk_of(color, "mDCV"), 16, 4), number_at(chunk_of(color, "cLLI"), 0, 4)}) {
        if (steps != 0 && desc.transfer == clframe::Transfer::pq) {
            desc.peak_nits = static_cast<float>(steps) / steps_per_nit;
        }
    }
}

ColorMetadata light_chunks(const clframe::FrameDesc& desc) {
    using clframe::TagNumbers;
    const TagNumbers numbers = desc.tag_numbers();
    ColorMetadata color;
    if (numbers.transfer != TagNumbers::unspecified ||
        numbers.primaries != TagNumbers::unspecified) {
        // PNG's pictures are RGB, whose matrix has the number 0.
        color.chunks["cICP"] = {static_cast<char>(numbers.primaries),
                                static_cast<char>(numbers.transfer), 0,
                                desc.effective_range() == clframe::Range::full ? '\1' : '\0'};
    }
    if (desc.transfer == clframe::Transfer::pq && desc.peak_nits) {
        const long steps = std::lround(*desc.peak_nits * steps_per_nit);
        std::string& levels = color.chunks["cLLI"] = std::string(8, '\0');
        for (std::size_t i = 0; i < 4; ++i) {
            levels[i] = static_cast<char>(steps >> (24 - 8 * i));
        }
    }
    return color;
}

bool recognize_light(const ColorMetadata& color, clframe::FrameDesc& desc) {
    using clframe::Primaries;
    using clframe::Transfer;
    ColorMetadata rest = color;
    rest.chunks.erase("cICP");
    const bool is_linear = color.profile.empty() && !color.chunks.contains("sRGB") &&
                           has_numbers(chunk_of(color, "gAMA"), {100000});
    const bool is_p3 = is_display_p3(color.profile);
    if (is_linear) {
        rest.chunks.erase("gAMA");
    }
    if (!is_p3 && !visible_loss(rest, {}).empty()) {
        return false;
    }
    if (desc.transfer == Transfer::unspecified && (is_linear || is_p3)) {
        desc.transfer = is_linear ? Transfer::linear : Transfer::srgb;
    }
    if (desc.primaries == Primaries::unspecified && is_p3) {
        desc.primaries = Primaries::p3;
    }
    return true;
}

std::string visible_loss(const ColorMetadata& all, const ColorMetadata& kept) {
    std::string names = all.profile != kept.profile && !all.profile.empty() && !is_srgb(all.profile)
                            ? "ICC profile"
                            : "";
    for (const auto& [chunk, data] : all.chunks) {
        const auto found = kept.chunks.find(chunk);
        if ((found == kept.chunks.end() || found->second != data) &&
            differs_from_srgb(all, chunk, data)) {
            names += (names.empty() ? "" : ", ") + chunk + " chunk";
        }
    }
    return names;
}

} // namespace media
