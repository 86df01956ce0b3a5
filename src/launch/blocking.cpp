#include "launch/blocking.hpp"

#include "format/rules.hpp"
#include "frame/placement.hpp"
#include "runtime/queue/submission.hpp"

namespace clframe::detail {
namespace {

/// A call keeps no larger frame for the next, which is a 4K picture of four 16-bit channels.
constexpr std::size_t most_kept_bytes = std::size_t{64} << 20U;

/// What blocking calls have left, one entry for each that ran at the same time as others.
struct IdleQueues {
    struct Entry {
        cl::CommandQueue queue;
        BufferPtr scratch;
        TableArena tables;
        std::vector<BufferPtr> buffers;
    };

    std::mutex mutex;
    std::vector<Entry> entries;
};

Stream idle_stream(const Context& context, std::vector<BufferPtr>& buffers) {
    auto& idle = Access::state(context).attachment<IdleQueues>();
    std::unique_lock lock{idle.mutex};
    if (idle.entries.empty()) {
        lock.unlock();
        return Stream{context};
    }
    IdleQueues::Entry entry = std::move(idle.entries.back());
    idle.entries.pop_back();
    lock.unlock();
    auto state = std::make_shared<StreamState>(context, StreamOptions{}, entry.queue);
    state->scratch = std::move(entry.scratch);
    state->tables = std::move(entry.tables);
    buffers = std::move(entry.buffers);
    return Access::stream(std::move(state));
}

} // namespace

BlockingStream::BlockingStream(const Context& context) : stream_{idle_stream(context, buffers_)} {}

Frame BlockingStream::frame(const FrameDesc& desc) {
    buffers_.resize(std::max(buffers_.size(), buffers_taken_ + 1));
    BufferPtr& buffer = buffers_[buffers_taken_++];
    if (!buffer || buffer->size_bytes < aligned_bytes(desc)) {
        buffer = allocate_buffer(stream_->context(), aligned_bytes(desc));
    }
    return aligned_frame(stream_->context(), desc, buffer);
}

Frame BlockingStream::uploaded(const ConstHostView& view) {
    Frame made = frame(view.desc);
    upload(*stream_, view, made);
    return made;
}

Result BlockingStream::finish(const Frame& result, const Event& made) {
    HostFrame picture{result.desc()};
    download(*stream_, result, picture);
    Result finished{picture, made.timing()};

    StreamState& state = Access::state(*stream_);
    const bool is_usual = state.scratch && state.scratch->size_bytes <= usual_scratch_bytes;
    for (BufferPtr& buffer : buffers_) {
        buffer = buffer && buffer->size_bytes <= most_kept_bytes ? buffer : nullptr;
    }
    IdleQueues::Entry entry{state.queue, is_usual ? state.scratch : nullptr,
                            std::move(state.tables), std::move(buffers_)};
    // The stream waits for its queue as it ends, and is not to wait for another call's work.
    const Context context = stream_->context();
    stream_.reset();
    auto& idle = Access::state(context).attachment<IdleQueues>();
    const std::lock_guard lock{idle.mutex};
    idle.entries.push_back(std::move(entry));
    return finished;
}

Result run_blocking(const Context& context, const Operation& operation, const HostSources& sources,
                    const FrameDesc& destination) {
    Geometry geometry{destination, destination};
    for (const ConstHostView* view : {sources.first, sources.second}) {
        if (view != nullptr) {
            check_host_view(*view);
            check_allocation(context, view->desc.packed_bytes());
            (view == sources.first ? geometry.source : geometry.second.emplace()) = view->desc;
        }
    }
    if (sources.mask != nullptr) {
        geometry.mask = sources.mask->desc();
    }
    validate(destination);
    operation.check(geometry);
    check_allocation(context, destination.packed_bytes());
    BlockingStream call{context};
    (void)operation.plan(context, geometry.of_one_picture(), conditions_of(call.stream()));

    const Frame result = call.frame(destination);
    const auto uploaded = [&](const ConstHostView* view) {
        return view != nullptr ? std::vector{call.uploaded(*view)} : std::vector<Frame>{};
    };
    const std::vector<Frame> first = uploaded(sources.first);
    const std::vector<Frame> second = uploaded(sources.second);
    return call.finish(result,
                       run(call.stream(), operation, {first, second, sources.mask}, {&result, 1}));
}

} // namespace clframe::detail
