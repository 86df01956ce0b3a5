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
    bool deinterlaces = false;
};

/// A frame between two calls, which is made when there is a device.
struct Intermediate {
    std::optional<clframe::FrameDesc> desc;
    std::optional<clframe::Frame> frame;

    /// Its frame, or `next` if it has no description.
    const clframe::Frame& before(const clframe::Frame& next);
};

/// A command whose output is pictures. This class has the options for the output's format and
/// tags, and converts to them where the command's own call does not.
class FrameCommand : public Command {
public:
    void add_options(const OptionGroup& group) final;
    [[nodiscard]] media::FileType check_usage(const CommonOptions& options) const final;
    media::VideoInfo plan(const Job& job) final;
    Events run(const clframe::PipelineFrame& frame) final;

protected:
    virtual void add_own_options(const OptionGroup& /*group*/) {}
    virtual void check_own_usage() const {}

    /// By default, every pixel stays where it is.
    [[nodiscard]] virtual Layout lay_out(const Job& job) const;

    /// The format that operate() writes, with the input's tags; by default the input's own. Empty
    /// if operate() converts to the output's format and tags by itself.
    [[nodiscard]] virtual std::optional<clframe::Format>
    result_format(clframe::Format input, clframe::Format output) const;

    /// For what else must be done before the first frame, or said of the output.
    virtual void prepare(const Job& /*job*/, media::VideoInfo& /*output*/) {}

    virtual Events operate(const clframe::PipelineFrame& frame) = 0;

    /// For a command that converts by itself.
    [[nodiscard]] const clframe::LightOptions& light() const { return light_; }

    [[nodiscard]] bool format_is_chosen() const { return format_.has_value(); }
    [[nodiscard]] clframe::Color background() const;
    [[nodiscard]] clframe::Alpha alpha() const { return alpha_; }

private:
    [[nodiscard]] media::VideoInfo describe(const Job& job, const Layout& layout,
                                            clframe::Format format) const;
    void notice_conversion(const Job& job, const media::VideoInfo& output) const;

    std::optional<clframe::Format> format_;
    Tags tags_;
    clframe::LightOptions light_;
    std::optional<int> quality_;
    std::optional<std::array<double, 3>> background_;
    clframe::Alpha alpha_ = clframe::Alpha::independent;
    /// What operate() makes, if that must then be converted for the output.
    Intermediate result_;
    /// The output with its alpha, if that must then be flattened.
    Intermediate transparent_;
};

/// A command that resamples a part of the input to a size, and converts as it does so.
class ResamplingCommand : public FrameCommand {
protected:
    void add_own_options(const OptionGroup& group) override;

    /// For scale(), or with a filter for resize().
    template <typename Options>
    [[nodiscard]] Options completed(Options options) const {
        options.crop = crop_;
        options.convert_color = true;
        options.alpha = alpha();
        options.light = light();
        options.window = window_;
        options.fit = fit_;
        options.pixel_aspect = pixel_aspect_;
        options.background = background();
        return options;
    }

private:
    void check_own_usage() const final;
    [[nodiscard]] Layout lay_out(const Job& job) const final;
    [[nodiscard]] std::optional<clframe::Format>
    result_format(clframe::Format /*input*/, clframe::Format /*output*/) const final {
        return std::nullopt;
    }
    void prepare(const Job& job, media::VideoInfo& output) final;

    std::optional<Size> size_;
    std::optional<clframe::Rect> crop_;
    std::optional<clframe::Window> window_;
    clframe::Fit fit_ = clframe::Fit::stretch;
    double pixel_aspect_ = 1;
};

} // namespace cli
