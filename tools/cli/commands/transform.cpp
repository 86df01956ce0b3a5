#include <clframe/convert.hpp>
#include <clframe/transform.hpp>

#include "cli/frame_command.hpp"
#include "cli/side_input.hpp"

#include <cctype>
#include <iterator>
#include <sstream>

namespace cli {
namespace {

using namespace clframe;
using media::family;

bool is_word_character(unsigned char c) {
    return std::isalnum(c) != 0 || c == '_';
}

/// NAME=VALUE for a float, or NAME:int=VALUE.
Parameter parse_parameter(std::string_view text) {
    const std::string_view declared = text.substr(0, text.find('='));
    const std::string_view value = text.substr(std::min(declared.size() + 1, text.size()));
    const std::string name{declared.substr(0, declared.find(':'))};
    const std::string_view type = declared.substr(name.size());
    const bool named = !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
                       std::ranges::all_of(name, is_word_character);
    if (const auto whole = tools::parse_number<int>(value); named && whole && type == ":int") {
        return {name, *whole};
    }
    if (const auto real = tools::parse_number<float>(value);
        named && real && (type.empty() || type == ":float")) {
        return {name, *real};
    }
    refuse_value(text, "NAME=NUMBER or NAME:int=INTEGER, with a name as in C");
}

bool reads_whole_pixels(const std::string& expression) {
    std::string words = expression;
    std::ranges::replace_if(words, std::not_fn(is_word_character), ' ');
    std::istringstream stream{words};
    return std::any_of(std::istream_iterator<std::string>{stream}, {}, [](const std::string& word) {
        return word.size() == 2 && (word[0] == 'a' || word[0] == 'b') && word[1] >= '0' &&
               word[1] <= '3';
    });
}

/// Gives masked-out samples the input's values, or its colours where the channels differ.
Event keep_input(const Stream& stream, const Frame& from, const Frame& to) {
    const FormatInfo& source = format_info(from.desc().format);
    const FormatInfo& destination = format_info(to.desc().format);
    const bool arrays = source.family == Family::array || destination.family == Family::array;
    if (!arrays && source.component_count != destination.component_count) {
        return convert(stream, from, to);
    }
    if (source.component_count != 1 && source.component_count < destination.component_count) {
        throw InvalidArgument{
            "--mask keeps the input's values, but the input has fewer channels than the output"};
    }
    return transform(stream, from, to, {"a"});
}

/// In what the same code means another colour in `b` than in `a`; null if nothing.
const char* difference_in_codes(const media::VideoInfo& a, const FrameDesc& b,
                                const media::ColorMetadata& b_color) {
    const Format format = a.desc.format;
    if (family(b.format) != family(format)) {
        return media::has_color(b.format) && media::has_color(format) ? "colour model" : nullptr;
    }
    if (family(format) == Family::array) {
        return nullptr;
    }
    if (media::depth_bits(b.format) != media::depth_bits(format)) {
        return "depth";
    }
    if (b.effective_range() != a.desc.effective_range()) {
        return "range";
    }
    if (media::is_yuv(format) && b.matrix != a.desc.matrix) {
        return "matrix";
    }
    const bool alike =
        visible_loss(a.color, b_color).empty() && visible_loss(b_color, a.color).empty();
    return alike ? nullptr : "colour metadata";
}

class Transform : public FrameCommand {
    void add_own_options(const OptionGroup& group) override {
        group.text(
            "--expr", "E", options_.function,
            "OpenCL C over a, b, x, y, c and a0..b3. It is code: never take it from strangers",
            Option::Kind::required_value);
        group.values("--param", "NAME=VALUE", options_.parameters, parse_parameter,
                     "A float for the expression, or NAME:int=VALUE; may repeat");
        group.text("--with", "FILE", with_path_, "The second source, b; if raw, like the input");
        group.text("--mask", "FILE", mask_path_, "Where it is 0, samples keep the input's value");
    }

    [[nodiscard]] std::vector<std::string> side_inputs() const override {
        return {with_path_, mask_path_};
    }

    /// An expression's values go straight into the output's format where that is plainly what they
    /// are for. Otherwise they are in the input's, and are converted.
    [[nodiscard]] std::optional<Format> result_format(Format input, Format output) const override {
        const Family from = family(input);
        const Family to = family(output);
        const bool same_channels = from == to || from == Family::array || to == Family::array ||
                                   (from == Family::gray && to == Family::rgb);
        const bool whole = reads_whole_pixels(options_.function.expression());
        const bool meant =
            format_is_chosen() ? same_channels || whole : whole && to == Family::gray;
        return meant && media::chroma_cell(input) == media::chroma_cell(output) ? output : input;
    }

    void prepare(const Job& job, media::VideoInfo& /*output*/) override {
        const FrameDesc& input = job.input.desc;
        if (!with_path_.empty()) {
            with_.emplace(job, with_path_, input);
            with_->check_size(input);
            if (const char* what = difference_in_codes(job.input, with_->desc(), with_->color())) {
                with_->notice(std::string{"its "} + what +
                              " is not the input's, and the expression gets its codes unconverted");
            }
        }
        if (!mask_path_.empty()) {
            mask_.emplace(job, mask_path_,
                          FrameDesc{Format::gray, input.width, input.height, 1, input.matrix});
            mask_->check_size(input);
            if (media::has_alpha(mask_->desc().format)) {
                mask_->notice("a mask goes by its brightness, so its alpha is ignored");
            }
        }
    }

    Events operate(const PipelineFrame& frame) override {
        Events events;
        if (mask_) {
            options_.mask = next_mask(frame.stream, events);
            events.push_back(keep_input(frame.stream, frame.source, frame.destination));
        }
        try {
            events.push_back(
                with_ ? transform(frame.stream, frame.source, with_->next(frame.stream),
                                  frame.destination, options_)
                      : transform(frame.stream, frame.source, frame.destination, options_));
        } catch (const BuildError& error) {
            // The fault is the expression's, not the driver's.
            throw InvalidArgument{error.what()};
        }
        return events;
    }

    Frame next_mask(const Stream& stream, Events& events) {
        const Frame& mask = mask_->next(stream);
        if (mask.desc().format == Format::gray && mask.desc().effective_range() == Range::full) {
            return mask;
        }
        if (!gray_mask_) {
            gray_mask_.emplace(stream.context(),
                               FrameDesc{Format::gray, mask.desc().width, mask.desc().height});
        }
        events.push_back(convert(stream, mask, *gray_mask_));
        return *gray_mask_;
    }

    TransformOptions options_;
    std::string with_path_;
    std::string mask_path_;
    std::optional<SideInput> with_;
    std::optional<SideInput> mask_;
    std::optional<Frame> gray_mask_;
};

} // namespace

NamedCommand transform_command() {
    return {"transform", "Apply an expression to every sample",
            "  clframe transform a.png out.png --with b.png --expr 'abs(a - b) > t ? 255 : 0' "
            "--param t=20\n",
            std::make_unique<Transform>()};
}

} // namespace cli
