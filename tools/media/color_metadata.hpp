#pragma once

#include <clframe/format.hpp>

#include <map>
#include <string>

namespace media {

/// What a picture file says about the meaning of its colours. clframe passes it on unread.
struct ColorMetadata {
    std::string profile;                       ///< ICC; empty if there is none.
    std::map<std::string, std::string> chunks; ///< PNG's other colour chunks, by name.

    friend bool operator==(const ColorMetadata&, const ColorMetadata&) = default;
};

/// A profile is for gray, RGB or CMYK, and says nothing about the others.
bool profile_applies(const std::string& profile, clframe::Format format);

/// Names what `kept` lacks of `all`, such as "ICC profile". Empty unless the loss changes how the
/// picture looks, given that a picture with no metadata is shown as sRGB.
std::string visible_loss(const ColorMetadata& all, const ColorMetadata& kept);

} // namespace media
