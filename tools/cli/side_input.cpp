#include "cli/side_input.hpp"

#include <fmt/format.h>

namespace cli {

SideInput::SideInput(const std::string& path, bool raw_pipes, const clframe::FrameDesc& like)
    : file_{path}, reader_{open_reader(file_, file_type(path, raw_pipes), like)} {
    clframe::FrameDesc own = reader_->info().desc;
    if (own.width != like.width || own.height != like.height) {
        file_.fail(fmt::format("it is {}x{}, and the input {}x{}", own.width, own.height,
                               like.width, like.height));
    }
    // What the file does not say is as in the input.
    own.matrix = like.matrix;
    if (!own.range && format_info(own.format).family == format_info(like.format).family) {
        own.range = like.range;
    }
    host_.emplace(own);
}

const clframe::Frame& SideInput::next(const clframe::Stream& stream) {
    if (!frame_) {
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
