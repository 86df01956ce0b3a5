#pragma once

// The blocking form of an operation: host memory in, newly allocated host memory out.

#include <clframe/transfer.hpp>

#include "launch/run.hpp"
#include "runtime/buffer.hpp"

namespace clframe::detail {

/// A stream for one call. It takes over the queue and the device memory of an earlier one, since a
/// driver takes long to make those.
class BlockingStream {
public:
    explicit BlockingStream(const Context& context);

    [[nodiscard]] const Stream& stream() const { return *stream_; }

    /// The frame that the call is to write.
    [[nodiscard]] Frame result(const FrameDesc& desc);

    /// A frame with the view's pixels, which must stay as they are until finish().
    [[nodiscard]] Frame source(const ConstHostView& view);

    /// Fetches the call's result, and leaves the queue to the next call. Nothing may follow.
    [[nodiscard]] Result finish(const Frame& result, const Event& made);

private:
    [[nodiscard]] Frame frame(const FrameDesc& desc);
    [[nodiscard]] bool is_worth_borrowing(const ConstHostView& view) const;

    std::optional<HostFrame> picture_;
    bool has_borrowed_source_ = false;
    std::vector<BufferPtr> buffers_; ///< Those of the earlier call, in the order that it took them.
    std::size_t buffers_taken_ = 0;
    std::optional<Stream> stream_;
};

/// What a blocking call reads; null where it has none.
struct HostSources {
    const ConstHostView* first = nullptr;
    const ConstHostView* second = nullptr;
    const Frame* mask = nullptr;
};

/// A call that breaks a rule is refused before anything large is allocated.
Result run_blocking(const Context& context, const Operation& operation, const HostSources& sources,
                    const FrameDesc& destination);

} // namespace clframe::detail
