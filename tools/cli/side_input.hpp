#pragma once

#include <clframe/transfer.hpp>

#include "cli/command.hpp"
#include "cli/frame_reader.hpp"

namespace cli {

/// A file that is read beside the input: a transform's second source or mask, or a layer.
class SideInput {
public:
    /// `like` describes the file if it is raw.
    SideInput(const Setup& setup, const std::string& path, const clframe::FrameDesc& like);

    /// Throws unless it has the input's size when both are upright.
    void check_size(const clframe::FrameDesc& input) const;

    [[nodiscard]] clframe::FrameDesc desc() const { return reader_->info().desc; }
    [[nodiscard]] media::ColorMetadata color() const { return reader_->info().color; }
    void notice(const std::string& text) const { file_.notice(text); }

    /// Its frame for the input's next one. A file with a single frame serves them all.
    const clframe::Frame& next(const clframe::Stream& stream);

private:
    media::InputFile file_;
    std::unique_ptr<media::Reader> reader_;
    FrameReader frames_{file_, *reader_};
    std::optional<clframe::Frame> uploaded_;
};

} // namespace cli
