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

    /// On the caller's stream, which it takes nothing over for.
    explicit BlockingStream(const Stream& stream) : stream_{stream}, is_callers_{true} {}

    [[nodiscard]] const Stream& stream() const { return *stream_; }

    /// A frame with the view's pixels, which must stay as they are until finish().
    [[nodiscard]] Frame source(const ConstHostView& view);

    /// A frame whose pixels go to the view. It starts with the view's own if `is_read`.
    [[nodiscard]] Frame destination(const HostView& view, bool is_read = false);

    /// The same for new memory, which the finish() below returns.
    [[nodiscard]] Frame result(const FrameDesc& desc) {
        return destination(picture_.emplace(desc));
    }

    /// Fetches the destinations, waits, and leaves the queue to the next call. Nothing may follow.
    void finish();
    [[nodiscard]] Result finish(const Event& made);

private:
    [[nodiscard]] Frame frame(const FrameDesc& desc);
    [[nodiscard]] std::optional<Frame> borrow(const ConstHostView& view);

    std::optional<HostFrame> picture_;
    std::vector<std::pair<std::uintptr_t, std::uintptr_t>> borrowed_; ///< Ranges of addresses.
    std::vector<std::pair<Frame, HostView>> destinations_;
    std::vector<BufferPtr> buffers_; ///< Those of the earlier call, in the order that it took them.
    std::size_t buffers_taken_ = 0;
    std::optional<Stream> stream_;
    bool is_callers_ = false;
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
