#pragma once

#include "cli/command.hpp"

namespace cli {

/// What a command's own call makes of its source.
struct Layout {
    /// Of a command that converts by itself, only the size and the scan count.
    clframe::FrameDesc made;
    media::Ratio pixel_aspect; ///< With which the upright picture keeps its shape on screen.
};

/// A command whose output is pictures. This class has the options for the output's format and
/// tags, and converts to them where the command's own call does not.
class FrameCommand : public Command {
public:
    void add_options(const OptionGroup& group) final;
    [[nodiscard]] media::FileType check_usage(const CommonOptions& options) const final;
    [[nodiscard]] clframe::FrameDesc source_for(const clframe::FrameDesc& input) const override;
    media::VideoInfo plan(const Job& job) final;
    Events run(const clframe::PipelineFrame& frame) final;

protected:
    virtual void add_own_options(const OptionGroup& /*group*/) {}
    virtual void check_own_usage() const {}

    /// By default, every pixel stays where it is.
    [[nodiscard]] virtual Layout lay_out(const Job& job) const;

    /// Whether operate() makes the output's format and tags by itself, from any source.
    [[nodiscard]] virtual bool converts() const { return false; }

    /// Otherwise, the format that it writes. By default that is the input's.
    [[nodiscard]] virtual clframe::Format result_format(clframe::Format input,
                                                        clframe::Format /*output*/) const {
        return input;
    }

    /// For what else must be done before the first frame, or said of the output.
    virtual void prepare(const Job& /*job*/, media::VideoInfo& /*output*/) {}

    virtual Events operate(const clframe::PipelineFrame& frame) = 0;

    /// For a command that converts by itself.
    [[nodiscard]] const clframe::LightOptions& light() const { return light_; }

    [[nodiscard]] bool format_is_chosen() const { return format_.has_value(); }
    [[nodiscard]] clframe::Color background() const { return background_; }
    [[nodiscard]] clframe::Alpha alpha() const { return alpha_; }

private:
    [[nodiscard]] media::VideoInfo describe(const Job& job, const Layout& layout,
                                            clframe::Format format) const;
    void give_notices(const Job& job, const media::VideoInfo& output, clframe::Format wanted) const;

    std::optional<clframe::Format> format_;
    clframe::Tags tags_;
    clframe::LightOptions light_;
    std::optional<int> quality_;
    clframe::Color background_;
    clframe::Alpha alpha_ = clframe::Alpha::straight;
    /// What operate() makes, if that must then be converted for the output.
    std::optional<Intermediate> result_;
};

/// A command that resamples a part of the input to a size, and converts as it does so.
class ResamplingCommand : public FrameCommand {
protected:
    void add_own_options(const OptionGroup& group) override;

    /// For scale(), or with a filter for resize().
    template <typename Options>
    [[nodiscard]] Options with_flags(Options options) const {
        options.crop = stored_crop_;
        options.alpha = alpha();
        options.light = light();
        options.window = stored_window_;
        options.fit = fit_;
        options.pixel_aspect = pixel_aspect_;
        options.background = background();
        return options;
    }

private:
    void check_own_usage() const final;
    [[nodiscard]] Layout lay_out(const Job& job) const final;
    [[nodiscard]] bool converts() const final { return true; }
    void prepare(const Job& job, media::VideoInfo& output) final;

    std::optional<Size> size_;
    std::optional<clframe::Rect> crop_;
    std::optional<clframe::Window> window_;
    clframe::Fit fit_ = clframe::Fit::stretch;
    std::optional<clframe::Rect> stored_crop_;
    std::optional<clframe::Window> stored_window_;
    double pixel_aspect_ = 1;
};

} // namespace cli
