// Turns a call's operands into frames of its stream, and its results back.

#include "operands.hpp"

namespace clframe::python {
namespace {

cuda::Surface surface_of(const View& view, const Context& context) {
    if (view.cuda_device != cuda::device_number(context)) {
        throw InvalidArgument{
            "an array is on CUDA's device " + std::to_string(view.cuda_device.value_or(-1)) +
            ", and the context on " + std::to_string(cuda::device_number(context))};
    }
    cuda::Surface surface{view.pixels.desc};
    std::ranges::transform(view.pixels.planes, surface.planes.begin(), [](const HostPlane& plane) {
        return cuda::Plane{plane.data, static_cast<std::size_t>(plane.pitch_bytes),
                           static_cast<std::size_t>(plane.picture_stride_bytes)};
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
    Frames(Staging& host, std::span<const FrameDesc> in_cuda)
        : host_{host}, stream_{host.stream()} {
        if (!in_cuda.empty()) {
            cuda_.emplace(stream_.context(), in_cuda);
            // Whichever streams made the arrays.
            cuda::hand_to_opencl(stream_, {});
        }
    }

    void add(const DeviceFrame& own, Role /*role*/) {
        used_.emplace_back(own.uses.get(), own.uses->order_before(stream_));
        if (cuda::is_shared(all_.emplace_back(*own.frame))) {
            shared_.push_back(*own.frame);
        }
    }

    void add(const View& view, Role role) {
        has_arrays_ = true;
        if (!view.cuda_device || !cuda_) {
            all_.push_back(role == Role::read
                               ? host_.source(view.pixels)
                               : host_.destination(view.pixels, role == Role::updated));
            return;
        }
        const cuda::Surface surface = surface_of(view, stream_.context());
        const Frame& frame =
            all_.emplace_back(shared_.emplace_back(cuda_->frames()[cuda_frames_taken_++]));
        if (role != Role::written) {
            copied_in_.add(frame, surface);
        }
        if (role != Role::read) {
            copied_out_.add(frame, surface);
        }
    }

    /// Returns whether the call has to wait.
    bool run(const CallFrames::Body& body) {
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
    Event run_shared(const CallFrames::Body& body) {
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
        if (cuda_) {
            cuda_->finish();
        }
        return done;
    }

    Staging& host_;
    const Stream& stream_;
    std::optional<cuda::Staging> cuda_;
    std::size_t cuda_frames_taken_ = 0;
    std::vector<Frame> all_;
    std::vector<Frame> shared_;
    Copies copied_in_;
    Copies copied_out_;
    std::vector<std::pair<Uses*, std::vector<Uses::Use>>> used_;
    bool has_arrays_ = false;
};

} // namespace

CallFrames::CallFrames(nb::handle target) {
    if (nb::isinstance<Handle<Stream>>(target)) {
        stream_ = nb::cast<const Handle<Stream>&>(target).value;
    } else {
        context_ = nb::cast<const Handle<Context>&>(target).value;
    }
}

std::size_t CallFrames::add(nb::handle operand, Role role, const char* name) {
    if (nb::isinstance<DeviceFrame>(operand)) {
        operands_.push_back({nb::cast<const DeviceFrame&>(operand), role});
    } else if (const auto& view = nb::cast<const View&>(operand);
               role == Role::read || view.is_writable) {
        operands_.push_back({view, role});
    } else {
        throw InvalidArgument{std::string{name} + " is read-only"};
    }
    return operands_.size() - 1;
}

std::size_t CallFrames::add_all(const nb::list& operands, Role role, const char* name) {
    const std::size_t first = operands_.size();
    for (const nb::handle operand : operands) {
        add(operand, role, name);
    }
    return first;
}

void CallFrames::run(const Body& body) {
    const Unlocked unlocked;
    std::vector<FrameDesc> in_cuda;
    for (const Operand& operand : operands_) {
        if (const auto* view = std::get_if<View>(&operand.value);
            view != nullptr && view->cuda_device) {
            in_cuda.push_back(view->pixels.desc);
        }
    }
    Staging host = stream_ ? Staging{*stream_} : Staging{*context_};
    try {
        Frames frames{host, in_cuda};
        for (const Operand& operand : operands_) {
            std::visit([&](const auto& value) { frames.add(value, operand.role); }, operand.value);
        }
        if (!frames.run(body) && stream_) {
            return;
        }
    } catch (const DriverError&) {
        // Part of the work may have been enqueued, on memory that is about to be freed.
        host.stream().finish();
        throw;
    }
    host.finish();
}

} // namespace clframe::python
