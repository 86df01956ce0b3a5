#pragma once

#include "cli/command.hpp"

namespace cli {

/// Where a command puts the input's pixels.
struct Layout {
    clframe::Rect read;
    Size size;
    media::Ratio pixel_aspect; ///< With which the picture keeps its shape on screen.
    bool reorders_rows = false;
    bool shape_is_chosen = false; ///< The size is the user's, or allows for the pixel aspect.
};

/// A command whose output is pictures. This class has the options for the output's format and
/// tags, and converts to them where the command's own call does not.
class FrameCommand : public Command {
public:
    void add_options(const OptionGroup& group) final;
    [[nodiscard]] media::FileType check_usage(const CommonOptions& options) const final;
    media::VideoInfo plan(const Job& job) final;
    Events run(const clframe::Stream& stream, const clframe::Frame& source,
               const clframe::Frame& destination) final;

protected:
    virtual void add_own_options(const OptionGroup& /*group*/) {}
    virtual void check_own_usage() const {}

    /// By default, every pixel stays where it is.
    [[nodiscard]] virtual Layout lay_out(const Job& job) const;

    /// The format that operate() writes, with the input's tags; by default the input's own. Empty
    /// if operate() converts to the output's format and tags by itself.
    [[nodiscard]] virtual std::optional<clframe::Format>
    result_format(clframe::Format input, clframe::Format output) const;

    /// For what else must be done before the first frame.
    virtual void prepare(const Job& /*job*/, const media::VideoInfo& /*output*/) {}

    virtual Events operate(const clframe::Stream& stream, const clframe::Frame& from,
                           const clframe::Frame& to) = 0;

    /// For a command that converts by itself.
    [[nodiscard]] const clframe::LightOptions& light() const { return light_; }

    [[nodiscard]] bool format_is_chosen() const { return format_.has_value(); }

private:
    [[nodiscard]] media::VideoInfo describe(const Job& job, const Layout& layout,
                                            clframe::Format format) const;
    void notice_conversion(const Job& job, const media::VideoInfo& output) const;

    std::optional<clframe::Format> format_;
    Tags tags_;
    clframe::LightOptions light_;
    std::optional<int> quality_;
    /// What operate() makes, if that must then be converted for the output.
    std::optional<clframe::FrameDesc> result_desc_;
    std::optional<clframe::Frame> result_;
};

/// A command that resamples a crop to a size, and converts as it does so.
class ResamplingCommand : public FrameCommand {
protected:
    void add_own_options(const OptionGroup& group) override;

    [[nodiscard]] const std::optional<clframe::Rect>& crop() const { return crop_; }
    [[nodiscard]] clframe::Alpha alpha() const { return alpha_; }

private:
    void check_own_usage() const final;
    [[nodiscard]] Layout lay_out(const Job& job) const final;
    [[nodiscard]] std::optional<clframe::Format>
    result_format(clframe::Format /*input*/, clframe::Format /*output*/) const final {
        return std::nullopt;
    }
    void prepare(const Job& job, const media::VideoInfo& output) final;

    std::optional<Size> size_;
    std::optional<clframe::Rect> crop_;
    clframe::Alpha alpha_ = clframe::Alpha::independent;
};

} // namespace cli
