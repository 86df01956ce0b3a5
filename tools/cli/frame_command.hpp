#pragma once

#include "cli/command.hpp"
#include "cli/table_flags.hpp"

namespace cli {

/// What a command's own call makes of its source.
struct Outcome {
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
    media::VideoInfo plan(const Setup& setup) final;
    Events run(const clframe::PipelineFrame& frame) final;

protected:
    virtual void add_own_options(const OptionGroup& /*group*/) {}
    virtual void check_own_usage() const {}

    /// Changes `outcome`, which at first has the source's size and the shape of its pixels.
    virtual void adjust(const Setup& /*setup*/, Outcome& /*outcome*/) const {}

    /// Whether operate() makes the output's format and tags by itself, from any source.
    [[nodiscard]] virtual bool converts() const { return false; }

    /// Otherwise, the format that it writes. By default that is the input's.
    [[nodiscard]] virtual clframe::Format result_format(clframe::Format input,
                                                        clframe::Format /*output*/) const {
        return input;
    }

    /// For what else must be done before the first frame, or said of the output.
    virtual void prepare(const Setup& /*setup*/, media::VideoInfo& /*output*/) {}

    virtual Events operate(const clframe::PipelineFrame& frame) = 0;

    [[nodiscard]] bool format_is_chosen() const { return format_.has_value(); }

    /// The options, with what the flags that all commands share say of them.
    template <typename Options>
    [[nodiscard]] Options with_shared_flags(Options options) const {
        if constexpr (requires { options.light; }) {
            options.light = light_;
        }
        if constexpr (requires { options.white_nits; }) {
            options.white_nits = light_.white_nits;
        }
        if constexpr (requires { options.background; }) {
            options.background = background_;
        }
        if constexpr (requires { options.alpha; }) {
            options.alpha = alpha_;
        }
        return options;
    }

private:
    [[nodiscard]] media::VideoInfo describe(const Setup& setup, const Outcome& outcome,
                                            clframe::Format format) const;
    void give_notices(const Setup& setup, const media::VideoInfo& output,
                      clframe::Format wanted) const;

    std::optional<clframe::Format> format_;
    clframe::Tags tags_;
    clframe::LightOptions light_;
    std::optional<int> quality_;
    clframe::Color background_;
    clframe::Alpha alpha_ = clframe::Alpha::straight;
    /// What operate() makes, if that must then be converted for the output.
    std::optional<Intermediate> result_;
};

/// A command that has a flag for each of its operation's options.
template <typename Options>
class CommandWith : public FrameCommand {
protected:
    void add_own_options(const OptionGroup& group) override { add_flags(group, options_); }

    [[nodiscard]] Options options() const { return with_shared_flags(options_); }

private:
    Options options_;
};

} // namespace cli
