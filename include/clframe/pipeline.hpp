#pragma once

/// @file
/// Overlapping the uploads, work and downloads of a video.

#include <clframe/error.hpp>
#include <clframe/transfer.hpp>

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace clframe {

/// A frame failed in a Pipeline. `what()` gives its number and the cause's message.
class CLFRAME_API FrameError : public Error {
public:
    FrameError(const std::string& message, std::uint64_t frame, const std::exception_ptr& cause)
        : Error{message}, frame_{frame}, cause_{cause} {}

    /// Counted from 0, in the order of submission.
    [[nodiscard]] std::uint64_t frame() const noexcept { return frame_; }

    /// Throws what clframe, or your own function, threw.
    [[noreturn]] void rethrow_cause() const { std::rethrow_exception(cause_); }

private:
    std::uint64_t frame_;
    std::exception_ptr cause_;
};

/// A frame on its device. Its storage serves another frame once this one has been delivered.
struct PipelineFrame {
    std::uint64_t number;
    std::size_t device; ///< The index of its context.
    Stream stream;      ///< The same for all frames of a device.
    Frame source;
    Frame destination;
};

/// A finished frame. Its memory is overwritten after the delivery returns.
struct PipelineOutput {
    std::uint64_t number;
    ConstHostView picture;
    std::span<const std::byte> bytes; ///< The same memory, which is tightly packed.
    Event uploaded;
    Event downloaded;
};

struct PipelineOptions {
    int depth = 4; ///< The most frames in flight on each device, from 1 to 256.
    StreamOptions stream{.timings = false};
};

/// Takes frames from the host through one device or several, and back in their order. One frame's
/// upload, another's work and a third's download run at once, from a ring of pinned memory.
///
///     Pipeline pipeline{context, decoded, small,
///                       [](const PipelineFrame& f) { scale(f.stream, f.source, f.destination); },
///                       [&](const PipelineOutput& out) { encode(out.picture); }};
///     while (decode_into(pipeline.input())) {
///         pipeline.submit();
///     }
///     pipeline.finish();
///
/// After a failure, the frames before it are still delivered and the later ones are not; every call
/// then throws the FrameError. One thread at a time may use a Pipeline, and neither `work` nor
/// `deliver` may call it.
class CLFRAME_API Pipeline {
public:
    /// Enqueues one frame's operations on its stream. Runs inside submit().
    using Work = std::function<void(const PipelineFrame&)>;
    /// Runs on a thread of the pipeline, one frame at a time.
    using Deliver = std::function<void(const PipelineOutput&)>;

    Pipeline(const Context& context, const FrameDesc& source, const FrameDesc& destination,
             Work work, Deliver deliver, const PipelineOptions& options = {});

    /// The devices take the frames in turn.
    Pipeline(std::span<const Context> contexts, const FrameDesc& source,
             const FrameDesc& destination, Work work, Deliver deliver,
             const PipelineOptions& options = {});

    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;

    /// Waits for the devices and for a delivery under way. Drops the frames not yet delivered.
    ~Pipeline();

    /// The memory to put the next frame in. Waits while the ring is full.
    [[nodiscard]] const HostFrame& input();

    /// Sends what was put in input().
    void submit();

    /// Sends a frame from your own memory instead. Ordinary memory may be reused once the call
    /// returns, and a pinned HostFrame once the frame has been delivered.
    void submit(const ConstHostView& picture);

    /// Waits until every frame has been delivered. More may be submitted afterwards.
    void finish();

private:
    class State;

    std::unique_ptr<State> state_;
};

} // namespace clframe
