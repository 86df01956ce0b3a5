#pragma once

#include <clframe/host_frame.hpp>

#include <algorithm>
#include <array>
#include <string_view>

namespace demo {

/// A gray picture of the text, one pixel for each dot: 255 on 0. It has lower-case letters, which
/// it draws as capitals, digits and spaces.
inline clframe::HostFrame lettering(std::string_view text) {
    constexpr std::string_view characters = "abcdefghijklmnopqrstuvwxyz0123456789";
    // Five rows of three dots, as one octal digit each.
    constexpr std::array<unsigned, characters.size()> glyphs{
        025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227,
        011152, 055655, 044447, 057755, 075555, 025552, 065644, 025573, 065655,
        034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247, 075557,
        026227, 061247, 061216, 055711, 074616, 034757, 071222, 075757, 075716};
    const std::size_t width = 4 * text.size();
    clframe::HostFrame picture{{clframe::Format::gray, static_cast<int>(width), 5}};
    const std::span<std::byte> dots = picture.bytes();
    for (std::size_t i = 0; i < dots.size(); ++i) {
        const std::size_t glyph = characters.find(text[i % width / 4]);
        const bool lit = glyph != std::string_view::npos && i % 4 < 3 &&
                         (glyphs[glyph] >> (3 * (4 - i / width) + 2 - i % 4) & 1U) != 0;
        dots[i] = lit ? std::byte{255} : std::byte{0};
    }
    return picture;
}

} // namespace demo
