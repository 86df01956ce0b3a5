#include "cli/side_input.hpp"

#include <fmt/format.h>

namespace cli {

SideInput::SideInput(const Job& job, const std::string& path, const clframe::FrameDesc& like)
    : file_{path, job.notify} {
    // Beside raw input, a file with no known extension is raw too.
    const auto raw =
        job.options.raw_pipes() ? media::RawInput::declared : media::RawInput::possible;
    reader_ = open_reader(file_, input_type(file_, path, raw), like);
    clframe::FrameDesc own = reader_->info().desc;
    read_light_chunks(reader_->info().color, own);
    // What the file does not say is as in the input.
    if (!matrix_needs_saying(reader_->info())) {
        own.matrix = like.matrix;
    }
    if (!own.range && media::family(own.format) == media::family(like.format)) {
        own.range = like.range;
    }
    host_.emplace(own);
}

void SideInput::check_size(const clframe::FrameDesc& input) const {
    if (desc().width != input.width || desc().height != input.height) {
        file_.fail(fmt::format("it is {}x{}, and the input {}x{}", desc().width, desc().height,
                               input.width, input.height));
    }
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
