#pragma once

// The options for transfers, primaries, LUTs and dither, which every command has.

#include <clframe/light.hpp>

#include "cli/options.hpp"
#include "media/file_types.hpp"

namespace cli {

class LightFlags {
public:
    void add_input_options(const OptionGroup& group);
    void add_options(const OptionGroup& group);

    /// Reads the LUT, and gives the input the tags that the flags name or that mapping assumes.
    /// `names_matrix` says that the user gave the input's matrix.
    void open(media::VideoInfo& input, bool names_matrix, const media::Notify& notify);

    /// The functions below are for after open().
    [[nodiscard]] clframe::LightOptions options() const;

    /// Whether the flags change any pixel that keeps its place and its depth.
    [[nodiscard]] bool change_colors() const { return maps() || lut_path_.has_value(); }

    [[nodiscard]] bool names_transfer() const { return transfer_ || in_transfer_; }

    /// Changes the tags of `output`, which are the input's, to those of the result.
    [[nodiscard]] clframe::FrameDesc applied_to(clframe::FrameDesc output) const;

    /// What a picture file is to say of the output's colours.
    [[nodiscard]] media::ColorMetadata metadata(const media::VideoInfo& input,
                                                const clframe::FrameDesc& output,
                                                media::FileType type) const;

private:
    [[nodiscard]] bool maps() const { return transfer_ || primaries_; }
    void assume_tags(media::VideoInfo& input) const;

    std::optional<clframe::Transfer> in_transfer_;
    std::optional<clframe::Primaries> in_primaries_;
    std::optional<clframe::Transfer> transfer_;
    std::optional<clframe::Primaries> primaries_;
    std::optional<std::string> lut_path_;
    std::optional<clframe::Lut> lut_;
    clframe::LightOptions options_;
};

} // namespace cli
