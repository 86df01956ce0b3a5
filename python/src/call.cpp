// Turns a call's operands into frames of its stream, and its results back.

#include "operands.hpp"

#include "frame/placement.hpp"
#include "launch/blocking.hpp"
#include "runtime/context_state.hpp"
#include "runtime/cuda_driver.hpp"
#include "util/integers.hpp"
#include "util/text.hpp"

namespace clframe::python {
namespace {

using namespace detail;

/// Shared memory that stands in for ordinary CUDA arrays. A context keeps it from call to call,
/// unless it is large.
class CudaStaging {
public:
    CudaStaging(const Context& context, std::size_t size_bytes) : context_{context} {
        Kept& kept = Access::state(context).attachment<Kept>();
        {
            const std::lock_guard lock{kept.mutex};
            buffer_ = std::move(kept.buffer);
        }
        if (!buffer_ || buffer_->size_bytes < size_bytes) {
            buffer_.reset();
            buffer_ = CudaDriver::of(context).allocate(context, size_bytes);
        }
    }

    static std::size_t room_for(const FrameDesc& desc) {
        return round_up(desc.packed_bytes(), std::size_t{256});
    }

    Frame take(const FrameDesc& desc) {
        return packed_frame(context_, desc, buffer_,
                            std::exchange(taken_bytes_, taken_bytes_ + room_for(desc)));
    }

    /// After a call that succeeded.
    void keep() {
        if (buffer_->size_bytes > most_kept_bytes) {
            return;
        }
        Kept& kept = Access::state(context_).attachment<Kept>();
        const std::lock_guard lock{kept.mutex};
        std::swap(kept.buffer, buffer_);
    }

private:
    struct Kept {
        std::mutex mutex;
        BufferPtr buffer;
    };

    Context context_;
    BufferPtr buffer_;
    std::size_t taken_bytes_ = 0;
};

cuda::Surface surface_of(const View& view, const Context& context) {
    if (view.cuda_device != cuda::device_number(context)) {
        refuse("an array is on CUDA's device ", view.cuda_device.value_or(-1),
               ", and the context on ", cuda::device_number(context));
    }
    cuda::Surface surface{view.pixels.desc};
    std::ranges::transform(view.pixels.planes, surface.planes.begin(), [](const HostPlane& plane) {
        return cuda::Plane{plane.data, to_size(plane.pitch_bytes),
                           to_size(plane.picture_stride_bytes)};
    });
    return surface;
}

struct Copies {
    std::vector<Frame> frames;
    std::vector<cuda::Surface> surfaces;

    void add(const Frame& frame, const cuda::Surface& surface) {
        frames.push_back(frame);
        surfaces.push_back(surface);
    }
};

/// The frames of one call, and what is left to do for them after it.
class Frames {
public:
    Frames(BlockingStream& blocking, std::size_t cuda_bytes)
        : blocking_{blocking}, stream_{blocking.stream()} {
        if (cuda_bytes != 0) {
            staging_.emplace(stream_.context(), cuda_bytes);
            // Whichever streams made the arrays.
            cuda::hand_to_opencl(stream_, {});
        }
    }

    void add(const DeviceFrame& own, Role /*role*/) {
        check_context(stream_, *own.frame, "frame");
        used_.emplace_back(own.uses.get(), own.uses->order_before(stream_));
        if (cuda::is_shared(all_.emplace_back(*own.frame))) {
            shared_.push_back(*own.frame);
        }
    }

    void add(const View& view, Role role) {
        has_arrays_ = true;
        if (!view.cuda_device || !staging_) {
            all_.push_back(role == Role::read
                               ? blocking_.source(view.pixels)
                               : blocking_.destination(view.pixels, role == Role::updated));
            return;
        }
        const cuda::Surface surface = surface_of(view, stream_.context());
        const Frame& frame = all_.emplace_back(shared_.emplace_back(staging_->take(surface.desc)));
        if (role != Role::written) {
            copied_in_.add(frame, surface);
        }
        if (role != Role::read) {
            copied_out_.add(frame, surface);
        }
    }

    /// Returns whether the call has to wait.
    bool run(const Call::Body& body) {
        Event done;
        if (shared_.empty()) {
            done = body(stream_, all_);
        } else {
            done = run_shared(body);
        }
        if (!used_.empty()) {
            const auto completion = held(new const Completion{stream_.context(), done});
            for (const auto& [uses, earlier] : used_) {
                uses->replace(earlier, stream_, completion);
            }
        }
        return has_arrays_;
    }

private:
    /// Shared memory is CUDA's between calls.
    Event run_shared(const Call::Body& body) {
        cuda::copy_in(copied_in_.surfaces, copied_in_.frames, nullptr);
        cuda::hand_to_opencl(stream_, shared_);
        Event done;
        try {
            done = body(stream_, all_);
        } catch (const Error&) {
            cuda::hand_to_cuda(stream_, shared_);
            throw;
        }
        cuda::hand_to_cuda(stream_, shared_);
        if (!copied_out_.frames.empty()) {
            cuda::copy_out(copied_out_.frames, copied_out_.surfaces, nullptr);
            cuda::hand_to_opencl(stream_, {});
        }
        if (staging_) {
            staging_->keep();
        }
        return done;
    }

    BlockingStream& blocking_;
    const Stream& stream_;
    std::optional<CudaStaging> staging_;
    std::vector<Frame> all_;
    std::vector<Frame> shared_;
    Copies copied_in_;
    Copies copied_out_;
    std::vector<std::pair<Uses*, std::vector<Uses::Use>>> used_;
    bool has_arrays_ = false;
};

} // namespace

Call::Call(nb::handle target) {
    if (nb::isinstance<Handle<Stream>>(target)) {
        stream_ = nb::cast<const Handle<Stream>&>(target).value;
    } else {
        context_ = nb::cast<const Handle<Context>&>(target).value;
    }
}

std::size_t Call::add(nb::handle operand, Role role, const char* name) {
    if (nb::isinstance<DeviceFrame>(operand)) {
        operands_.push_back({nb::cast<const DeviceFrame&>(operand), role});
    } else if (const auto& view = nb::cast<const View&>(operand);
               role == Role::read || view.is_writable) {
        operands_.push_back({view, role});
    } else {
        refuse(name, " is read-only");
    }
    return operands_.size() - 1;
}

std::size_t Call::add_all(const nb::list& operands, Role role, const char* name) {
    const std::size_t first = operands_.size();
    for (const nb::handle operand : operands) {
        add(operand, role, name);
    }
    return first;
}

void Call::run(const Body& body) {
    const Unlocked unlocked;
    std::size_t cuda_bytes = 0;
    for (const Operand& operand : operands_) {
        const auto* view = std::get_if<View>(&operand.value);
        cuda_bytes +=
            view != nullptr && view->cuda_device ? CudaStaging::room_for(view->pixels.desc) : 0;
    }
    BlockingStream blocking = stream_ ? BlockingStream{*stream_} : BlockingStream{*context_};
    try {
        Frames frames{blocking, cuda_bytes};
        for (const Operand& operand : operands_) {
            std::visit([&](const auto& value) { frames.add(value, operand.role); }, operand.value);
        }
        if (!frames.run(body) && stream_) {
            return;
        }
    } catch (const DriverError&) {
        // Part of the work may have been enqueued, on memory that is about to be freed.
        blocking.stream().finish();
        throw;
    }
    blocking.finish();
}

} // namespace clframe::python
