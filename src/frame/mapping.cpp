#include <clframe/transfer.hpp>

#include "format/geometry.hpp"
#include "frame/host_window.hpp"
#include "frame/images.hpp"
#include "frame/placement.hpp"

namespace clframe {

/// What a mapping of either kind holds.
class detail::MappedFrame {
public:
    MappedFrame(const Stream& stream, const Frame& frame, bool writes)
        : stream_{stream}, frame_{frame}, view_{frame.desc()} {
        const TracedCall call{stream, "map"};
        check_context(stream, frame, "frame");
        if (writes) {
            check_changeable(frame, "frame");
        }
        if (has_images(frame)) {
            image_copy_.emplace(frame.desc());
            download(stream, frame, *image_copy_);
            view_ = *image_copy_;
            return;
        }
        stream.finish();
        for (std::size_t plane = 0; plane < plane_count(frame.desc()); ++plane) {
            const auto& [buffer, layout] = Access::planes(frame)[plane];
            const auto& [offset, pitch, stride] = layout;
            const auto [first, begin, end] = buffer_part(frame, plane);
            windows_[plane] =
                first != plane ? windows_[first]
                               : std::make_shared<HostWindow>(stream, buffer, begin, end, writes);
            view_.planes[plane] = {windows_[plane]->at(offset), static_cast<std::ptrdiff_t>(pitch),
                                   static_cast<std::ptrdiff_t>(stride)};
        }
    }

    [[nodiscard]] const HostView& view() const { return view_; }

    /// A destructor cannot throw, so the stream's next call does.
    void close(bool was_written) noexcept {
        const TracedCall call{stream_, "unmap"};
        try {
            if (was_written) {
                put_back();
            }
            for (const auto& window : windows_) {
                if (const std::exception_ptr failure = window ? window->close() : nullptr) {
                    std::rethrow_exception(failure);
                }
            }
        } catch (...) {
            StreamState& stream = Access::state(stream_);
            const std::lock_guard lock{stream.mutex};
            stream.failure = std::current_exception();
        }
    }

private:
    /// Row by row, since the bytes between rows may be another mapping's.
    void put_back() const {
        if (image_copy_) {
            upload(stream_, *image_copy_, frame_);
        }
        for (std::size_t plane = 0; plane < windows_.size(); ++plane) {
            if (!windows_[plane] || !windows_[plane]->is_copy()) {
                continue;
            }
            const auto& [offset, pitch, stride] = Access::planes(frame_)[plane].layout;
            const PlaneSize size = plane_size(frame_.desc(), plane);
            for (std::size_t picture = 0; picture < to_size(frame_.desc().count); ++picture) {
                for (std::size_t row = 0; row < to_size(size.rows); ++row) {
                    windows_[plane]->put_back(offset + picture * stride + row * pitch,
                                              size.row_bytes);
                }
            }
        }
    }

    Stream stream_;
    Frame frame_;
    std::array<std::shared_ptr<HostWindow>, max_planes> windows_; ///< One for each buffer.
    std::optional<HostFrame> image_copy_;
    HostView view_;
};

Mapping::Mapping(const Stream& stream, const Frame& frame)
    : mapped_{std::make_unique<detail::MappedFrame>(stream, frame, true)}, view_{mapped_->view()} {}

Mapping::~Mapping() {
    mapped_->close(true);
}

ConstMapping::ConstMapping(const Stream& stream, const Frame& frame)
    : mapped_{std::make_unique<detail::MappedFrame>(stream, frame, false)}, view_(mapped_->view()) {
}

ConstMapping::~ConstMapping() {
    mapped_->close(false);
}

} // namespace clframe
