#pragma once

#include <clframe/resize.hpp>

namespace clframe::detail {

/// Throws InvalidArgument for an unknown filter or edge, or a parameter outside its range.
void check_filter_options(const ResizeOptions& options);

/// The distance from which `bilinear`, `bicubic` or `lanczos` is zero.
int filter_radius(const ResizeOptions& options);

/// The weight of one of those filters at a distance that is not negative.
double filter_weight(const ResizeOptions& options, double distance);

} // namespace clframe::detail
