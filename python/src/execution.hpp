// Running a call on any mixture of frames and arrays.
#pragma once

#include "frames.hpp"

namespace clframe::python {

enum class Role { read, written, updated };

/// What a call reads or writes. The library is told what its label has `named`.
struct Operand {
    [[nodiscard]] Label& label() {
        return std::visit([](Label& own) -> Label& { return own; }, pictures);
    }
    [[nodiscard]] const Label& label() const {
        return std::visit([](const Label& own) -> const Label& { return own; }, pictures);
    }
    [[nodiscard]] const FrameDesc& desc() const { return label().named; }
    /// Null for a frame.
    [[nodiscard]] const View* view() const { return std::get_if<View>(&pictures); }
    [[nodiscard]] bool is_on_host() const { return view() != nullptr && !view()->cuda_device(); }

    std::variant<View, FrameObject> pictures;
    Role role = Role::read;
};

using Frames = std::span<const Frame>;

/// Where the target has no stream, gives it that on which the library of a CUDA array works, or
/// else that which made a frame from such an array.
void choose_stream(Target& target, std::span<const Operand> operands);

/// Calls `body` with the stream, and with the frames that stand for the operands in their order.
/// Returns once the work is done, unless the target has a stream and no operand is on the host.
/// `buffers` has the uses of any that the body works on.
void execute(Target target, std::span<const Operand> operands,
             const std::function<Event(const Stream&, Frames)>& body,
             std::span<Uses* const> buffers = {});

/// Between a frame and the host, with no kernel.
void transfer(const Target& target, const FrameObject& frame, const View& view, bool is_upload);

} // namespace clframe::python
