#pragma once

// The values of options. Each function throws clframe::InvalidArgument.

#include "cli/options.hpp"

namespace cli {

Size parse_size(std::string_view text, bool may_keep_aspect);
clframe::Rect parse_crop(std::string_view text);
int parse_angle(std::string_view text);

double parse_pad(std::string_view text);
clframe::SampleType parse_dtype(std::string_view text);

/// R,G,B, or one number for all three.
std::array<double, 3> parse_mean(std::string_view text);
std::array<double, 3> parse_deviation(std::string_view text);

/// NAME=VALUE for a float, or NAME:int=VALUE.
clframe::Parameter parse_parameter(std::string_view text);

} // namespace cli
