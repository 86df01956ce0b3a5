#pragma once

// The blocking form of an operation: host memory in, newly allocated host memory out.

#include <clframe/transfer.hpp>

#include "launch/run.hpp"
#include "runtime/buffer.hpp"

namespace clframe::detail {

/// The device memory that a context keeps from one blocking call for the next, for all threads
/// together. It has room for a call between two 4K pictures of four 16-bit channels.
inline constexpr std::size_t most_kept_bytes = std::size_t{256} << 20U;

/// The first address, and the end.
using AddressRange = std::pair<std::uintptr_t, std::uintptr_t>;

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

    /// A frame whose pixels go to the view. It starts with the view's own if `is_read`. Where
    /// views overlap, the later one ends on top.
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
    std::vector<AddressRange> taken_; ///< Of the destinations, and of the borrowed sources.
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
