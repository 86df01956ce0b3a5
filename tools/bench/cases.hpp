#pragma once

#include <clframe/blur.hpp>
#include <clframe/tensor.hpp>

#include <string>
#include <vector>

namespace bench {

enum class Kind {
    resize,
    convert,
    tensor,
    invert,
    mirror,
    flip, ///< Across.
    rotate,
    gain,
    difference,
    masked_gain,
    warp,
    remap,
    blur,
    overlay,     ///< The source is the layer, and the destination is read too.
    deinterlace, ///< The extra operand is the frame before, and also the one after.
    // These four write only numbers.
    stats,
    histogram,
    psnr,
    ssim,
    // These four take rectangles that are new in each call, and the time is for one of them.
    boxes,
    faces, ///< As boxes, but each is turned, by a matrix.
    blurred_rects,
    outlines,
    blocking_resize, ///< By the blocking form, from ordinary memory.
    streamed_resize, ///< From the host and back.
    ladder,          ///< The same, to three tone-mapped sizes with a logo.
    start_up,        ///< From a new context to its first resize on the host, with a warm cache.
    from_cuda,       ///< From CUDA's surfaces to a tensor, on the caller's stream.
    small_call,      ///< A small flip from host memory to host memory, in C++ and in C.
    host_cost,       ///< The time that a small resize takes to return.
};

/// How the pictures are handed over.
enum class Calls {
    batch,  ///< As one frame.
    single, ///< One in each call.
    span,   ///< Each in an allocation of its own. A tensor's slots stay together.
    mixed,  ///< The same, and the sources are of four sizes.
};

/// One piece of work, for one picture.
struct Case {
    std::string name;
    Kind kind;
    clframe::FrameDesc source;
    clframe::FrameDesc destination; ///< A tensor's storage has three pictures.
    clframe::ResizeOptions filter{};
    Calls calls = Calls::batch;
    /// Rows have no padding, and start this many bytes into their buffers; empty as allocated.
    std::optional<std::size_t> packed_at{};
    int most_pictures = clframe::max_count; ///< For a pass.
    /// The source is slow waves with a little grain, for work whose speed depends on the picture.
    bool is_smooth = false;
    bool is_flat = false;      ///< The source is all zeros.
    bool is_opaque = false;    ///< The source is RGBA whose alpha is 255.
    bool is_stretched = false; ///< A tensor is not letterboxed.
    clframe::Homography matrix{};
    clframe::BlurOptions blur{};
};

inline constexpr float gain = 1.1F;
inline constexpr float gain_offset = -9;

inline constexpr int letterbox_gray = 114;
inline constexpr clframe::TensorOptions letterboxing{.fit = clframe::Fit::letterbox,
                                                     .pad = letterbox_gray,
                                                     .mean = {0.485, 0.456, 0.406},
                                                     .std_dev = {0.229, 0.224, 0.225}};

/// Those, with the case's filter.
clframe::TensorOptions tensor_options(const Case& work);

/// A grade of 33 points a side.
const clframe::Lut& grade();

std::vector<Case> all_cases();

/// From a box to the destination of a case of faces.
clframe::Homography face_matrix(const Case& work, const clframe::Rect& box);

inline constexpr int outline_thickness = 2;

/// The second source or the mask, if the case has one.
std::optional<clframe::FrameDesc> extra_operand(const Case& work);

/// The least that must be read and written for one picture.
std::size_t least_bytes(const Case& work);

/// `extra` is read only if the case has one.
clframe::Event run(const Case& work, const clframe::Stream& stream, const clframe::Frame& source,
                   const clframe::Frame& extra, const clframe::Frame& destination);

/// The same for spans. A tensor is the one destination.
clframe::Event run(const Case& work, const clframe::Stream& stream,
                   std::span<const clframe::Frame> sources, std::span<const clframe::Frame> extras,
                   std::span<const clframe::Frame> destinations);

} // namespace bench
