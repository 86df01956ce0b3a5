#pragma once

#include <clframe/frame_desc.hpp>

#include <map>
#include <string>

namespace media {

/// What a picture file says about the meaning of its colours.
struct ColorMetadata {
    std::string profile;                       ///< ICC; empty if there is none.
    std::map<std::string, std::string> chunks; ///< PNG's other colour chunks, by name.

    friend bool operator==(const ColorMetadata&, const ColorMetadata&) = default;
};

/// A profile is for gray, RGB or CMYK, and says nothing about the others.
bool profile_applies(const std::string& profile, clframe::Format format);

/// Gives `desc` the transfer, primaries and peak of the chunks cICP, cLLI and mDCV, if there are
/// any.
void read_light_chunks(const ColorMetadata& color, clframe::FrameDesc& desc);

/// The chunks that say those of `desc`.
ColorMetadata light_chunks(const clframe::FrameDesc& desc);

/// Gives `desc` the transfer and primaries that it lacks, if the metadata is that of sRGB, Display
/// P3 or linear light. Returns false if it is of something else.
bool recognize_light(const ColorMetadata& color, clframe::FrameDesc& desc);

/// Names what `kept` lacks of `all`, such as "ICC profile". Empty unless the loss changes how the
/// picture looks, given that a picture with no metadata is shown as sRGB.
std::string visible_loss(const ColorMetadata& all, const ColorMetadata& kept);

} // namespace media
