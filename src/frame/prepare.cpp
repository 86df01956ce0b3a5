#include <clframe/prepare.hpp>

#include "format/geometry.hpp"
#include "format/rules.hpp"
#include "frame/placement.hpp"
#include "runtime/access.hpp"
#include "runtime/buffer.hpp"

#include <algorithm>
#include <map>

namespace clframe {
namespace {

using namespace detail;

/// No choice of kernel depends on a coarser alignment, or on memory further from a frame.
constexpr std::size_t chunk_bytes = 16;

/// The part of a buffer that a frame's planes lie in, with a chunk on each side where it has one.
struct Stretch {
    std::size_t begin;
    std::size_t end;
    BufferPtr copy{};
};

Stretch stretch_of(const Frame& frame, std::size_t plane) {
    const auto& [buffer, layout] = Access::planes(frame)[plane];
    const std::size_t extent =
        check_plane_spacing(frame.desc(), plane, layout.pitch_bytes, layout.picture_stride_bytes);
    return {(std::max(layout.offset_bytes / chunk_bytes, std::size_t{1}) - 1) * chunk_bytes,
            std::min(layout.offset_bytes + extent + chunk_bytes, buffer->size_bytes)};
}

/// New memory that claims to be aligned no better than `model`, and to end where the stretch does.
BufferPtr buffer_like(const Context& context, const Buffer& model, const Stretch& stretch) {
    const std::size_t size_bytes = stretch.end - stretch.begin;
    const std::size_t origin = model.origin % chunk_bytes;
    // A word that is whole by the claimed origin may end beyond the claimed size by the real one.
    Buffer buffer = *allocate_buffer(context, size_bytes + origin);
    buffer.size_bytes = size_bytes;
    buffer.origin = origin;
    return std::make_shared<Buffer>(std::move(buffer));
}

/// A frame in memory of its own, for which every operation picks the kernels that it would for
/// `model`.
Frame stand_in(const Frame& model) {
    auto planes = Access::planes(model);
    std::map<cl_mem, Stretch> stretchs;
    for (std::size_t index = 0; index < plane_count(model.desc()); ++index) {
        const Stretch own = stretch_of(model, index);
        Stretch& shared = stretchs.try_emplace(planes[index].buffer->handle(), own).first->second;
        shared = {std::min(shared.begin, own.begin), std::max(shared.end, own.end)};
    }
    for (auto& [buffer, layout] : std::span{planes}.first(plane_count(model.desc()))) {
        Stretch& stretch = stretchs.at(buffer->handle());
        if (!stretch.copy) {
            stretch.copy = buffer_like(model.context(), *buffer, stretch);
        }
        buffer = stretch.copy;
        layout.offset_bytes -= stretch.begin;
    }
    return Access::frame(model.context(), model.desc(), planes);
}

} // namespace

void prepare(const Stream& stream, const Frame& source, const Frame& destination,
             const std::function<Event(const Frame&, const Frame&)>& call) {
    check_context(stream, source, "source");
    check_context(stream, destination, "destination");
    call(stand_in(source), stand_in(destination)).wait();
}

} // namespace clframe
