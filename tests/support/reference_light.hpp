#pragma once

// docs/light.md in double precision, from the standards' own formulas.

#include "support/harness.hpp"

namespace test {

/// For a source with no alpha, or with alpha that is filtered like any channel.
Exact reference_light(const Picture& source, const clframe::FrameDesc& destination,
                      const clframe::ResizeOptions& given);

/// Checks the accuracy that docs/light.md promises: of nearly all samples, and with no bias.
void check_light_accuracy(const Picture& result, const Exact& exact);

/// run_everywhere() and check_light_accuracy() for a resize.
Picture check_light(const Picture& source, const clframe::FrameDesc& destination,
                    const clframe::ResizeOptions& options, Spacing spacing = Spacing::aligned);

/// A grade that mixes channels and bends them, within 0 and 1.
clframe::Lut sample_lut(int points, const clframe::LutDomain& domain = {});

} // namespace test
