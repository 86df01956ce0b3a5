#pragma once

#include <clframe/format.hpp>

#include "util/square.hpp"

namespace clframe::detail {

/// From linear R, G and B to CIE XYZ. Its middle row is the weights of luminance.
Square xyz_from_rgb(Primaries primaries);

/// From linear R, G and B to the same colour in other primaries.
Square between_primaries(Primaries from, Primaries to);

} // namespace clframe::detail
