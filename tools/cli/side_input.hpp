#pragma once

#include <clframe/transfer.hpp>

#include "cli/file_types.hpp"

namespace cli {

/// A file that is read beside the input: a transform's second source, or its mask.
class SideInput {
public:
    /// `like` gives the size that the file must have, and describes it if it is raw.
    SideInput(const std::string& path, bool raw_pipes, const clframe::FrameDesc& like);

    [[nodiscard]] const clframe::FrameDesc& desc() const { return host_->desc(); }

    /// Its frame for the input's next one. A file with a single frame serves them all.
    const clframe::Frame& next(const clframe::Stream& stream);

private:
    InputFile file_;
    std::unique_ptr<Reader> reader_;
    std::optional<clframe::HostFrame> host_;
    std::optional<clframe::Frame> frame_;
    std::uint64_t frames_read_ = 0;
    bool ended_ = false;
};

} // namespace cli
