#pragma once

// The values of options. Each function throws clframe::InvalidArgument.

#include "cli/options.hpp"

namespace cli {

Size parse_size(std::string_view text, bool may_keep_aspect);
clframe::Rect parse_crop(std::string_view text);
int parse_angle(std::string_view text);

/// NAME=VALUE for a float, or NAME:int=VALUE.
clframe::Parameter parse_parameter(std::string_view text);

} // namespace cli
