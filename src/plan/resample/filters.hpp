#pragma once

#include "plan/resample/request.hpp"

#include <vector>

namespace clframe::detail {

/// The distance from which `bilinear`, `bicubic` or `lanczos` is zero.
int filter_radius(const Sampler& sampler);

/// The weight of one of those filters at a distance that is not negative.
double filter_weight(const Sampler& sampler, double distance);

/// Throws InvalidArgument.
void check_blur_options(const BlurOptions& options);

/// For samples that lie `cell` pixels apart, the weights at distances of 0, 1, 2 and so on. They
/// sum to 1 over both sides.
std::vector<double> blur_weights(const Sampler& sampler, int cell);

} // namespace clframe::detail
