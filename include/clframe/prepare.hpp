#pragma once

/// @file
/// Compiling ahead of a live stream.

#include <clframe/frame.hpp>
#include <clframe/stream.hpp>

#include <functional>

namespace clframe {

/// Does an operation's compiling and planning now, so that its first real call is quick.
///
/// It makes the call once, on one picture of each description, and waits: some drivers finish
/// compiling only at a kernel's first launch.
///
///     prepare(stream, decoded, small, [&](const Frame& from, const Frame& to) {
///         return resize(stream, from, to, options);
///     });
inline void prepare(const Stream& stream, const FrameDesc& source, const FrameDesc& destination,
                    const std::function<Event(const Frame&, const Frame&)>& call) {
    call(Frame{stream.context(), source.with_count(1)},
         Frame{stream.context(), destination.with_count(1)})
        .wait();
}

} // namespace clframe
