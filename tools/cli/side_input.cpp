#include "cli/side_input.hpp"

#include <fmt/format.h>

namespace cli {
namespace {

/// Beside raw input, a file with no known extension is raw too.
media::RawInput raw_input(const CommonOptions& options) {
    return options.raw_pipes() ? media::RawInput::declared : media::RawInput::possible;
}

} // namespace

SideInput::SideInput(const Setup& setup, const std::string& path, const clframe::FrameDesc& like)
    : file_{path, setup.notify},
      reader_(open_reader(file_, input_type(file_, path, raw_input(setup.options)), like)) {}

void SideInput::check_size(const clframe::FrameDesc& input) const {
    const clframe::FrameDesc own = desc().upright();
    const clframe::FrameDesc wanted = input.upright();
    if (own.width != wanted.width || own.height != wanted.height) {
        file_.fail(fmt::format("it is {}x{}, and the input {}x{}", own.width, own.height,
                               wanted.width, wanted.height));
    }
}

const clframe::Frame& SideInput::next(const clframe::Stream& stream) {
    if (frames_.follow()) {
        const clframe::HostFrame& host = frames_.frame();
        if (!uploaded_ || uploaded_->desc() != host.desc()) {
            uploaded_.emplace(stream.context(), host.desc());
        }
        upload(stream, host, *uploaded_);
    }
    return *uploaded_;
}

} // namespace cli
