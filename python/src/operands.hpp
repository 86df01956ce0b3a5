#pragma once

// What a call reads and writes: frames on a device, and other libraries' memory.

#include <clframe/interop/cuda.hpp>

#include "arrays.hpp"

#include <mutex>

namespace clframe::python {

/// The library's handle of that type, which Python objects share.
template <typename Value>
struct Handle {
    std::shared_ptr<Value> value;
};

/// An event, and the context that its kernel's name belongs to.
struct Completion {
    Context context;
    Event event;
};

/// The calls on one allocation that later ones have to follow. Threads may share it.
class Uses {
public:
    struct Use {
        const void* stream;
        std::shared_ptr<const Completion> completion;
    };

    explicit Uses(std::optional<View> borrowed = {}) : borrowed_{std::move(borrowed)} {}
    Uses(const Uses&) = delete;
    Uses& operator=(const Uses&) = delete;
    /// Waits, if the memory is borrowed.
    ~Uses();

    /// Makes the stream wait for those of other streams, and returns all. Throws after expire().
    std::vector<Use> order_before(const Stream& stream) const;

    /// The new one comes after those that order_before() returned.
    void replace(const std::vector<Use>& earlier, const Stream& stream,
                 std::shared_ptr<const Completion> completion);

    /// Null before the first.
    [[nodiscard]] std::shared_ptr<const Completion> latest() const;

    /// For a frame that a pipeline takes back.
    void expire();

private:
    mutable std::mutex mutex_;
    std::vector<Use> uses_;
    bool has_expired_ = false;
    std::optional<View> borrowed_;
};

/// A frame, or a view of one. It must end with the GIL.
struct DeviceFrame {
    std::shared_ptr<Uses> uses;
    std::shared_ptr<Frame> frame;
};

enum class Role { read, written, updated };

/// One call on any mixture of operands.
class CallFrames {
public:
    /// From the stream, and the frames that stand for the operands in their order.
    using Body = std::function<Event(const Stream&, std::span<const Frame>)>;

    /// `target` is a Stream, or else a Context for a call that waits.
    explicit CallFrames(nb::handle target);

    /// Both return the index of the first. `name` is for messages.
    std::size_t add(nb::handle operand, Role role, const char* name);
    std::size_t add_all(const nb::list& operands, Role role, const char* name);

    /// Returns once the work is done, unless there is a stream and all operands are its own frames.
    void run(const Body& body);

private:
    struct Operand {
        std::variant<DeviceFrame, View> value;
        Role role;
    };

    std::shared_ptr<Stream> stream_;
    std::shared_ptr<Context> context_;
    std::vector<Operand> operands_;
};

void bind_operands(nb::module_& module);
void bind_operations(nb::module_& module);
void bind_pipeline(nb::module_& module);

} // namespace clframe::python
