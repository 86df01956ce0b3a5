#include "launch/blocking.hpp"

#include "format/geometry.hpp"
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

/// A CPU works in the host's memory, and takes less time to borrow a large picture than to copy it.
bool BlockingStream::is_worth_borrowing(const ConstHostView& view) const {
    constexpr std::size_t least_bytes = std::size_t{256} << 10U;
    const std::ptrdiff_t bytes = sample_bytes(format_info(view.desc.format).sample);
    const auto suits_tuned_kernels = [bytes](const ConstHostPlane& plane) {
        const auto address = reinterpret_cast<std::ptrdiff_t>(plane.data);
        return plane.pitch_bytes > 0 && plane.picture_stride_bytes >= 0 &&
               (address | plane.pitch_bytes | plane.picture_stride_bytes) % bytes == 0;
    };
    const std::span planes{view.planes.data(), plane_count(view.desc)};
    const auto pitch_bytes = to_size(planes[0].pitch_bytes);
    // A narrow part of a wide picture could span more than a buffer may.
    return stream_->shape() == Shape::cpu && stream_->context().device().type == DeviceType::cpu &&
           !view.pinned && view.desc.packed_bytes() >= least_bytes &&
           std::ranges::all_of(planes, suits_tuned_kernels) && view.desc.count == 1 &&
           pitch_bytes * to_size(view.desc.height) * planes.size() <=
               stream_->context().device().max_allocation_bytes;
}

Frame BlockingStream::result(const FrameDesc& desc) {
    const HostView& view = picture_.emplace(desc).view();
    return is_worth_borrowing(view) ? Frame::borrow(stream_->context(), view) : frame(desc);
}

Frame BlockingStream::source(const ConstHostView& view) {
    // Two sources may overlap, and OpenCL leaves buffers over such memory undefined.
    if (is_worth_borrowing(view) && !std::exchange(has_borrowed_source_, true)) {
        HostView unwritten{view.desc};
        std::ranges::transform(view.planes, unwritten.planes.begin(), [](const auto& plane) {
            return HostPlane{const_cast<void*>(plane.data), plane.pitch_bytes};
        });
        return Frame::borrow(stream_->context(), unwritten);
    }
    Frame made = frame(view.desc);
    upload(*stream_, view, made);
    return made;
}

Result BlockingStream::finish(const Frame& result, const Event& made) {
    // Where the frame borrows the picture, the driver has nothing to copy.
    download(*stream_, result, picture_.value());
    Result finished{picture_.value(), made.timing()};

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

    const Frame result = call.result(destination);
    const auto uploaded = [&](const ConstHostView* view) {
        return view != nullptr ? std::vector{call.source(*view)} : std::vector<Frame>{};
    };
    const std::vector<Frame> first = uploaded(sources.first);
    const std::vector<Frame> second = uploaded(sources.second);
    return call.finish(result,
                       run(call.stream(), operation, {first, second, sources.mask}, {&result, 1}));
}

} // namespace clframe::detail
