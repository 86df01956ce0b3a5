// Straight alpha, as docs/tags.md defines it, around any reference that knows nothing of alpha.
#pragma once

#include "support/reference_resize.hpp"

namespace test {

/// Filters a picture with independent alpha, on that background, into the result's description.
using Filtered = std::function<Exact(const Picture&, const clframe::Color& background)>;

/// Whether straight alpha weighs the colours between these formats.
bool keeps_alpha(const clframe::FrameDesc& source, const clframe::FrameDesc& destination);

/// The colour that stands for a call's background.
clframe::Color background_between(const clframe::FrameDesc& source,
                                  const clframe::FrameDesc& destination,
                                  const clframe::Color& background);

/// What `result` is to be under `alpha`. An error in a weighed colour counts for as much as the
/// colour shows, so the expected colours lie that much nearer to the result's own.
Exact reference_alpha(const Picture& source, const Picture& result, clframe::Alpha alpha,
                      const clframe::Color& background, const Filtered& filtered);

/// The picture over an opaque colour, as floats.
Picture flattened(const Picture& source, const clframe::Color& background);

} // namespace test
