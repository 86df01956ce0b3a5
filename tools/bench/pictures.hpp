#pragma once

// What the benchmark feeds in, and how it compares what comes out.

#include <clframe/transfer.hpp>

namespace bench {

/// The same for the same description and seed.
clframe::HostFrame noise(const clframe::FrameDesc& desc, unsigned seed = 1);

/// Noise in which half of the bytes are zero, in runs of 1 to 256.
clframe::HostFrame random_mask(const clframe::FrameDesc& desc);

/// Slow waves, which every sound filter and siting turns into nearly the same picture.
/// `grain` is the most that noise adds, in 8-bit codes.
clframe::HostFrame waves(const clframe::FrameDesc& desc, unsigned grain = 0);

/// The map that undoes a lens's barrel distortion, for a source of its own size.
clframe::HostFrame lens_map(const clframe::FrameDesc& desc);

clframe::HostFrame fetch(const clframe::Stream& stream, const clframe::Frame& frame);

/// In 8-bit codes; 1 is taken as 64 codes of a normalised tensor.
double mean_difference(const clframe::HostFrame& a, const clframe::HostFrame& b);

} // namespace bench
