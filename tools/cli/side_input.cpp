#include "cli/side_input.hpp"

#include <fmt/format.h>

namespace cli {

SideInput::SideInput(const Setup& setup, const std::string& path, const clframe::FrameDesc& like)
    : file_{path, setup.notify} {
    // Beside raw input, a file with no known extension is raw too.
    const auto raw =
        setup.options.raw_pipes() ? media::RawInput::declared : media::RawInput::possible;
    reader_ = open_reader(file_, input_type(file_, path, raw), like);
    host_.emplace(reader_->info().desc);
}

void SideInput::check_size(const clframe::FrameDesc& input) const {
    const clframe::FrameDesc own = desc().upright();
    const clframe::FrameDesc wanted = input.upright();
    if (own.width != wanted.width || own.height != wanted.height) {
        file_.fail(fmt::format("it is {}x{}, and the input {}x{}", own.width, own.height,
                               wanted.width, wanted.height));
    }
}

const clframe::Frame& SideInput::next(const clframe::Stream& stream) {
    ended_ = ended_ || reader_->is_exhausted();
    if (!frame_ || reader_->info().desc != desc()) {
        host_.emplace(reader_->info().desc);
        frame_.emplace(stream.context(), desc());
    }
    ended_ = ended_ || !reader_->read(host_->bytes());
    if (!ended_) {
        ++frames_read_;
        upload(stream, *host_, *frame_);
    } else if (frames_read_ != 1) {
        file_.fail(fmt::format("it has {} frames, and the input has more", frames_read_));
    }
    return *frame_;
}

} // namespace cli
