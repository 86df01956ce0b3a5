#include <clframe/resize.hpp>

#include "frame/placement.hpp"
#include "ops/blocking.hpp"
#include "ops/resize_launch.hpp"
#include "util/text.hpp"

namespace clframe {
namespace {

using namespace detail;

void check_counts(const FrameDesc& source, const FrameDesc& destination) {
    if (source.count != destination.count) {
        refuse("the source has ", source.count, " picture(s) and the destination ",
               destination.count);
    }
}

void check_frames(const Stream& stream, const Frame& source, const Frame& destination) {
    check_kernel_access(stream, source, destination);
    check_counts(source.desc(), destination.desc());
    if (overlap(source, destination)) {
        refuse("the source and the destination overlap; resize into another frame");
    }
}

ResizeOptions as_resize(const ScaleOptions& options) {
    return {.filter = Filter::bilinear,
            .antialias = false,
            .crop = options.crop,
            .convert_color = options.convert_color};
}

} // namespace

Event resize(const Stream& stream, const Frame& source, const Frame& destination,
             const ResizeOptions& options) {
    check_frames(stream, source, destination);
    const auto launch = ResizeLaunch::obtain(stream, source, destination, options);
    Submission submission{stream};
    launch->enqueue(submission, source, destination);
    return submission.finish();
}

Event resize(const Stream& stream, std::span<const Frame> sources,
             std::span<const Frame> destinations, const ResizeOptions& options) {
    struct Run {
        FramePair frames;
        std::shared_ptr<const ResizeLaunch> launch;
    };
    std::vector<Run> runs;
    for (const FramePair& frames : join_runs(sources, destinations)) {
        check_frames(stream, frames.source, frames.destination);
        runs.push_back(
            {frames, ResizeLaunch::obtain(stream, frames.source, frames.destination, options)});
    }
    Submission submission{stream};
    for (const Run& run : runs) {
        run.launch->enqueue(submission, run.frames.source, run.frames.destination);
    }
    return submission.finish();
}

Result resize(const Context& context, const ConstHostView& source, const FrameDesc& destination,
              const ResizeOptions& options) {
    check_resize(source.desc, destination, options);
    check_counts(source.desc, destination);
    return run_blocking(context, source, destination,
                        [&](const Stream& stream, const Frame& input, const Frame& output) {
                            return resize(stream, input, output, options);
                        });
}

void prepare_resize(const Stream& stream, const FrameDesc& source, const FrameDesc& destination,
                    const ResizeOptions& options) {
    check_resize(source, destination, options);
    // Some drivers finish compiling only at a kernel's first launch.
    resize(stream, Frame{stream.context(), source.with_count(1)},
           Frame{stream.context(), destination.with_count(1)}, options)
        .wait();
}

Event scale(const Stream& stream, const Frame& source, const Frame& destination,
            const ScaleOptions& options) {
    return resize(stream, source, destination, as_resize(options));
}

Event scale(const Stream& stream, std::span<const Frame> sources,
            std::span<const Frame> destinations, const ScaleOptions& options) {
    return resize(stream, sources, destinations, as_resize(options));
}

Result scale(const Context& context, const ConstHostView& source, const FrameDesc& destination,
             const ScaleOptions& options) {
    return resize(context, source, destination, as_resize(options));
}

void prepare_scale(const Stream& stream, const FrameDesc& source, const FrameDesc& destination,
                   const ScaleOptions& options) {
    prepare_resize(stream, source, destination, as_resize(options));
}

} // namespace clframe
