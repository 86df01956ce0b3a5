#pragma once

// The operations that several tests run.

#include "support/harness.hpp"
#include "support/reference_samples.hpp"
#include "support/reference_video.hpp"
#include "support/reference_warp.hpp"

#include <clframe/draw.hpp>

namespace test {

Operation moving(Motion motion);
Operation inverting();

/// run_everywhere() and check_exact() for a move of noise.
void check_move(const clframe::FrameDesc& desc, Motion motion, Spacing spacing);

/// Noise with nothing in its padding.
Picture noise(const clframe::FrameDesc& desc, std::uint32_t seed = 1);

/// reference_blur() under the options' alpha, which is straight only where chroma is not
/// subsampled.
Exact reference_blurred(const Picture& source, const Picture& result,
                        const clframe::BlurOptions& options, const clframe::Rect& rect);

/// check_accuracy() for the result of a warp or a remap.
void check_warped(const Picture& source, const Picture& result, const Positions& positions,
                  const clframe::WarpOptions& options = {});

/// These run everywhere, and check the result against the reference.
Picture check_warp(const Picture& source, const clframe::FrameDesc& destination,
                   const std::vector<clframe::Homography>& matrices,
                   const clframe::WarpOptions& options = {}, const Conditions& conditions = {});
Picture check_remap(const Picture& source, const clframe::FrameDesc& destination,
                    const Picture& map, const clframe::WarpOptions& options = {},
                    const Conditions& conditions = {});
void check_blur_rects(const Picture& frame, const std::vector<clframe::Rect>& rects,
                      const clframe::BlurOptions& options, Spacing spacing = Spacing::aligned);
Exact reference_draw(const Picture& frame, const std::vector<clframe::DrawItem>& items);
void check_draw(const Picture& frame, const std::vector<clframe::DrawItem>& items,
                Spacing spacing = Spacing::aligned);
Picture check_overlay(const Picture& frame, const HostLayer& layer,
                      const Conditions& conditions = {});
Picture check_deinterlace(const Picture& frame, const std::vector<Picture>& around,
                          const clframe::DeinterlaceOptions& options,
                          Spacing spacing = Spacing::aligned);

/// A map of a barrel's distortion, whose corners lie outside a source of that size.
Picture lens_map(int width, int height, const clframe::FrameDesc& source);

} // namespace test
