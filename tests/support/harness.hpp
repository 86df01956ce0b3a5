#pragma once

// Runs an operation in every kernel shape on every device, and judges the result.

#include "support/guarded_frame.hpp"
#include "support/reference_resize.hpp"

#include <functional>

namespace test {

/// The device that CLFRAME_DEVICE names, or else every usable one but llvmpipe.
const std::vector<clframe::Context>& contexts();

/// For the end of main(): Oclgrind does not survive OpenCL calls from static destructors.
void close_contexts();

/// The default device.
const clframe::Context& context();

struct Operation {
    std::string name; ///< Of its entry point; "resize" stands for any that has a filter.
    std::function<clframe::Event(const clframe::Stream&, const clframe::Frame& source,
                                 const clframe::Frame& destination)>
        run;
    /// What the destination holds beforehand; junk if empty.
    std::optional<Picture> start{};
};

/// Which kernel a tuned shape is to end up on.
enum class Path {
    tuned,   ///< Its own, in one launch.
    general, ///< The general one.
    either,  ///< Whichever the device's limits allow.
    roomy,   ///< Its own, but the CPU shape needs more local memory than a GPU has.
    passes,  ///< Its own, in several launches.
    any,     ///< Any kernels, in any number of launches.
    stencil, ///< For a resize, the stencil kernel and not the one with tiles.
};

struct Conditions {
    Spacing spacing = Spacing::aligned;
    Path path = Path::tuned;
    std::uint32_t seed = 1;
};

/// Checks the kernel that ran, the guard bytes, that the source is unchanged, and that all runs
/// give the same bytes, which it returns.
Picture run_everywhere(const Operation& operation, const Picture& source,
                       const clframe::FrameDesc& destination, const Conditions& conditions = {});

/// The largest error that docs/formula.md allows.
double tolerance(const Spelling& spelling);

/// An exact value, clipped as the result's format clips it.
double as_stored(double exact, double stored, const Picture& result);

/// Checks the accuracy that docs/formula.md promises, and that padding bits are zero.
void check_accuracy(const Picture& result, const Exact& exact);

/// Checks that each sample is exactly the expected value, and that padding bits are zero.
void check_exact(const Picture& result, const Exact& exact);

/// Uploads to a new frame.
clframe::Frame send(const clframe::Stream& stream, const Picture& picture);

Operation resizing(const clframe::ResizeOptions& options);
Operation scaling(const clframe::ScaleOptions& options = {});

/// check_accuracy() for the result of a resize.
void check_resized(const Picture& source, const Picture& result,
                   const clframe::ResizeOptions& options);

/// run_everywhere() and check_resized().
Picture check_resize(const Picture& source, const clframe::FrameDesc& destination,
                     const clframe::ResizeOptions& options, const Conditions& conditions = {});

/// Copies a frame to the host with the library's transfers.
Picture fetch(const clframe::Stream& stream, const clframe::Frame& frame);

} // namespace test
