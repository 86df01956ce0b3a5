#pragma once

#include <clframe/kernel.hpp>
#include <clframe/stream.hpp>

#include <utility>

namespace clframe::detail {

/// The library's door to the private members of the public handles.
struct Access {
    static ContextState& state(const Context& context) { return *context.state_; }
    static StreamState& state(const Stream& stream) { return *stream.state_; }

    static const Frame::Planes& planes(const Frame& frame) { return frame.planes_; }
    static Frame frame(const Context& context, const FrameDesc& desc, Frame::Planes planes) {
        return {context, desc, std::move(planes)};
    }

    static const Context& context(const clframe::Kernel& kernel) { return kernel.context_; }
    static Kernel& kernel(const clframe::Kernel& kernel) { return *kernel.kernel_; }
    static const std::optional<Frame>& frame(const KernelArgument& argument) {
        return argument.frame_;
    }
    static std::span<const std::byte> bytes(const KernelArgument& argument) {
        return argument.bytes_;
    }

    static void* last_command(const Event& event) { return event.last_; }

    /// Takes over one reference to each `cl_event`. `first` is null if there is only one command.
    static Event event(void* first, void* last, std::string_view kernel, bool timed) {
        Event made;
        made.first_ = first;
        made.last_ = last;
        made.kernel_ = kernel;
        made.timed_ = timed;
        return made;
    }
};

} // namespace clframe::detail
