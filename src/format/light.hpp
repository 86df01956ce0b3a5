// What the tags of light mean for a call, where some of them are unspecified.
#pragma once

#include <clframe/tags.hpp>

#include <optional>

namespace clframe::detail {

/// The number of a description's transfer, or of its primaries, if clframe has nothing like it.
std::optional<int> lacking_transfer(const FrameDesc& desc);
std::optional<int> lacking_primaries(const FrameDesc& desc);

/// `destination`, with the light that it gets from `source` wherever it names none.
FrameDesc with_light_of(const FrameDesc& source, FrameDesc destination,
                        Medium medium = Medium::memory);

/// A transfer and primaries, both of which are specified.
struct Light {
    Transfer transfer;
    Primaries primaries;

    friend bool operator==(const Light&, const Light&) = default;
};

/// The description's own, or else the usual ones for such pictures.
Light assumed_light(const FrameDesc& desc);

/// They are equal if the codes are to stay as they are.
struct LightChange {
    Light from;
    Light to;
};

/// What a call that resamples does to light. Throws InvalidArgument where that cannot be known.
LightChange light_change(const FrameDesc& source, const FrameDesc& destination);

/// Throws InvalidArgument for light that clframe lacks. `role` names the description.
void check_light_is_known(const FrameDesc& desc, std::string_view role);

} // namespace clframe::detail
