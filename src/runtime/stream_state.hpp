#pragma once

#include "runtime/access.hpp"
#include "runtime/buffer.hpp"
#include "runtime/table_arena.hpp"

#include <deque>
#include <mutex>

namespace clframe::detail {

struct StreamState {
    StreamState(const Context& owner, const StreamOptions& options);
    StreamState(const StreamState&) = delete;
    StreamState& operator=(const StreamState&) = delete;
    ~StreamState();

    /// Lets go of the memory whose commands have ended. The caller holds `mutex`.
    void release_finished();

    struct Held {
        cl::Event until;
        std::shared_ptr<const void> memory;
    };

    Context context;
    Shape shape;
    bool timed;
    cl::CommandQueue queue;

    /// Keeps one call's commands together, and guards the members below.
    std::mutex mutex;
    /// Safe to reuse from call to call, because the queue runs in order.
    BufferPtr scratch;
    std::deque<Held> held;
    TableArena tables;
};

} // namespace clframe::detail
