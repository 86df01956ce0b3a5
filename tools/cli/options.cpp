#include "cli/options.hpp"

#include <clframe/version.hpp>

#include "cli/option_values.hpp"
#include "common/parse_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cli {
namespace {

using namespace clframe;
using tools::UsageError;

constexpr const char* files_help =
    R"(Files go by extension: .y4m, .png, .jpg, .pgm, .ppm, .npy, or else raw, tightly packed frames.
- is standard input or output: y4m (.npy from tensor), or raw when --in-format is given.
Exit status: 0 done; 1 bad input or I/O; 2 wrong usage; 3 no such device, or a driver failure.

Examples:
)";

constexpr const char* resize_examples =
    R"(  ffmpeg -i clip.mp4 -f yuv4mpegpipe - | clframe resize - out.y4m --size 1280x720 --filter lanczos
  clframe resize in.y4m out.y4m --crop 0,140,1920,800 --size -1x400 --timings
)";

constexpr const char* scale_examples =
    R"(  clframe scale in.nv12 out.rgb --in-format nv12 --in-size 3840x2160 --size 640x360 --format rgb24
)";

template <typename Parse>
auto parsed(const std::string& option, Parse parse, const std::string& text) {
    try {
        return parse(text);
    } catch (const InvalidArgument& error) {
        throw UsageError{fmt::format("{}: {}", option, error.what())};
    }
}

/// Adds options under one heading of the help.
class Group {
public:
    Group(CLI::App& command, std::string heading)
        : command_{command}, heading_{std::move(heading)} {}

    template <typename Target, typename Parse>
    void value(const std::string& name, const std::string& shape, Target& target, Parse parse,
               const std::string& help) const {
        const auto store = [name, &target, parse](const std::string& text) {
            target = parsed(name, parse, text);
        };
        command_.add_option_function<std::string>(name, store, help)
            ->type_name(shape)
            ->group(heading_);
    }

    /// Takes any text as it is.
    template <typename Target>
    void text(const std::string& name, const std::string& shape, Target& target,
              const std::string& help) const {
        value(name, shape, target, std::identity{}, help);
    }

    /// May be given several times.
    template <typename Value, typename Parse>
    void values(const std::string& name, const std::string& shape, std::vector<Value>& target,
                Parse parse, const std::string& help) const {
        const auto store = [name, &target, parse](const std::vector<std::string>& texts) {
            for (const std::string& text : texts) {
                target.push_back(parsed(name, parse, text));
            }
        };
        command_.add_option_function<std::vector<std::string>>(name, store, help)
            ->allow_extra_args(false)
            ->type_name(shape)
            ->group(heading_);
    }

    void require(const std::string& name) const { command_.get_option(name)->required(); }

    void flag(const std::string& name, bool& target, bool given, const std::string& help) const {
        command_
            .add_flag_callback(
                name, [&target, given] { target = given; }, help)
            ->group(heading_);
    }

    void tags(const std::string& prefix, Tags& tags) const {
        value(prefix + "matrix", "M", tags.matrix, parse_matrix, "bt601, bt709 or bt2020");
        value(prefix + "range", "R", tags.range, parse_range, "limited or full");
        value(prefix + "siting", "S", tags.siting, parse_siting, "left, center or topleft");
    }

private:
    CLI::App& command_;
    std::string heading_;
};

void add_common_options(CLI::App& command, Operation operation, Options& options) {
    const Group input{command, "Input (tags given here override the file's)"};
    input.value("--in-format", "F", options.in_format, parse_format,
                "Of raw frames, by FFmpeg's name: nv12, yuv420p10le, rgb24, ...");
    input.value(
        "--in-size", "WxH", options.in_size,
        [](std::string_view text) { return parse_size(text, false); }, "Of raw frames");
    input.tags("--in-", options.in_tags);

    if (operation != Operation::tensor) {
        const Group output{command, "Output (like the input, where not given)"};
        output.value("--format", "F", options.format, parse_format, "As --in-format");
        output.tags("--", options.tags);
    }

    const Group running{command, "Running"};
    running.text("--device", "SEL", options.device,
                 "An index, gpu, cpu, or part of a name (or CLFRAME_DEVICE)");
    running.text("--cache-dir", "DIR", options.context.cache_dir,
                 "For compiled kernels (or CLFRAME_CACHE_DIR)");
    running.flag("--no-cache", options.context.disk_cache, false, "Keep no kernels on disk");
    running.flag("--timings", options.timings, true, "Print a table of times on standard error");
    running.text("--report", "FILE", options.report, "Write the times and counts as JSON");
}

void add_size_option(const Group& group, Options& options) {
    group.value(
        "--size", "WxH", options.size, [](std::string_view text) { return parse_size(text, true); },
        "-1 for one side keeps the aspect");
}

void add_resampling_options(const Group& group, Options& options) {
    add_size_option(group, options);
    group.value("--crop", "X,Y,W,H", options.crop, parse_crop, "The part of the input to read");
}

void add_filter_options(const Group& group, Options& options) {
    group.value("--filter", "F", options.filter, parse_filter,
                "nearest, bilinear, bicubic (default), lanczos or area");
    group.flag("--no-antialias", options.antialias, false,
               "Do not widen the filter when shrinking");
    group.value("--edge", "E", options.edge, parse_edge, "renormalize (default), mirror or clamp");
}

void add_resize_options(const Group& group, Options& options) {
    add_resampling_options(group, options);
    add_filter_options(group, options);
}

void add_tensor_options(const Group& group, Options& options) {
    add_size_option(group, options);
    group.values("--crop", "X,Y,W,H", options.boxes, parse_crop,
                 "A box of each frame, for a slot of its own; may repeat");
    add_filter_options(group, options);
    TensorOptions& tensor = options.tensor;
    group.value("--fit", "F", tensor.fit, parse_fit, "stretch (default) or letterbox");
    group.value("--pad", "V", tensor.pad, parse_pad,
                "The letterbox's gray, from 0 (default) to 255");
    group.value("--mean", "R,G,B", tensor.mean, parse_mean,
                "Taken from the colours, which are 0 to 1");
    group.value("--std", "R,G,B", tensor.std_dev, parse_deviation, "Divides them after that");
    group.value("--layout", "L", options.slot.layout, parse_tensor_layout,
                "nchw (default) or nhwc");
    group.value("--dtype", "T", options.slot.sample, parse_dtype,
                "f32 (default), f16, or u8, which is not normalised");
    group.value("--order", "O", tensor.order, parse_channel_order, "rgb (default) or bgr");
}

void add_axis_option(const Group& group, Options& options) {
    group.value("--axis", "A", options.axis, parse_axis,
                "vertical (default: top to bottom) or horizontal");
}

void add_angle_option(const Group& group, Options& options) {
    group.value("--angle", "N", options.angle, parse_angle, "90 (default), 180 or 270, clockwise");
}

void add_convert_options(const Group& group, Options& options) {
    group.value("--filter", "F", options.filter, parse_filter,
                "For chroma: nearest, bilinear (default), bicubic, lanczos or area");
    group.value("--depth-rule", "R", options.depth_rule, parse_depth_rule,
                "scale (default), or shift for v << n and v >> n");
}

void add_transform_options(const Group& group, Options& options) {
    group.text("--expr", "E", options.transform.function,
               "OpenCL C over a, b, x, y, c and a0..b3. It is code: never take it from strangers");
    group.require("--expr");
    group.values("--param", "NAME=VALUE", options.transform.parameters, parse_parameter,
                 "A float for the expression, or NAME:int=VALUE; may repeat");
    group.text("--with", "FILE", options.with, "The second source, b; if raw, like the input");
    group.text("--mask", "FILE", options.mask, "Where it is 0, samples keep the input's value");
}

struct Command {
    Operation operation;
    const char* name;
    const char* summary;
    const char* examples;
    void (*add_options)(const Group&, Options&);
};

constexpr std::array commands{
    Command{Operation::resize, "resize", "Resize with a choice of filters", resize_examples,
            add_resize_options},
    Command{Operation::scale, "scale", "Resize with the quick 2x2 sampler, without antialiasing",
            scale_examples, add_resampling_options},
    Command{Operation::convert, "convert", "Change the format, depth, matrix, range or siting",
            "  clframe convert in.y4m out.p010 --format p010le --matrix bt2020\n",
            add_convert_options},
    Command{Operation::mirror, "mirror", "The picture followed by its reflection",
            "  clframe mirror in.png out.png --axis horizontal\n", add_axis_option},
    Command{Operation::flip, "flip", "The reflection alone", "  clframe flip in.y4m out.y4m\n",
            add_axis_option},
    Command{Operation::rotate, "rotate", "Turn clockwise",
            "  clframe rotate in.jpg out.png --angle 270\n", add_angle_option},
    Command{Operation::invert, "invert", "Flip every bit of every colour sample",
            "  clframe invert in.pgm out.pgm\n",
            [](const Group& /*group*/, Options& /*options*/) {}},
    Command{Operation::transform, "transform", "Apply an expression to every sample",
            "  clframe transform a.png out.png --with b.png --expr 'abs(a - b) > t ? 255 : 0' "
            "--param t=20\n",
            add_transform_options},
    Command{Operation::tensor, "tensor",
            "Make a model's input: crop, resize, normalise and lay out",
            "  clframe tensor in.y4m out.npy --size 640x640 --fit letterbox --pad 114\n",
            add_tensor_options},
};

void check_operation_name(std::string_view first_argument) {
    if (first_argument.starts_with('-') ||
        std::ranges::count(commands, first_argument, &Command::name) != 0) {
        return;
    }
    std::string names;
    for (const Command& command : commands) {
        names += fmt::format("{}{}", names.empty() ? "" : ", ", command.name);
    }
    throw UsageError{first_argument.empty() ? "give an operation: " + names
                                            : fmt::format("unknown operation '{}'; choose from {}",
                                                          first_argument, names)};
}

void check_tensor_usage(const Options& options) {
    const auto differs = [&](const Rect& box) {
        return box.width != options.boxes[0].width || box.height != options.boxes[0].height;
    };
    const bool sized = options.size && options.size->width > 0 && options.size->height > 0;
    if (options.slot.sample == SampleType::u8 &&
        (options.tensor.mean != TensorOptions{}.mean ||
         options.tensor.std_dev != TensorOptions{}.std_dev)) {
        fmt::print(stderr, "clframe: u8 is not normalised, so --mean and --std have no effect\n");
    }
    if (!sized && std::ranges::any_of(options.boxes, differs)) {
        throw UsageError{"crops of different sizes need a --size with both sides"};
    }
}

} // namespace

std::optional<Options> parse_options(int argc, char** argv) {
    check_operation_name(argc > 1 ? argv[1] : "");
    Options options;
    CLI::App app{"Processes video frames on any OpenCL device: clframe OP INPUT OUTPUT [options]",
                 "clframe"};
    app.set_version_flag("--version", std::string{version()});
    app.require_subcommand(1);
    std::string examples;
    for (const Command& command : commands) {
        CLI::App& parser = *app.add_subcommand(command.name, command.summary);
        parser.group("Operations (clframe OP --help lists the options)");
        parser.footer(std::string{files_help} + command.examples);
        parser.callback([&options, &command] { options.operation = command.operation; });
        parser.add_option("INPUT", options.input, "A file, or -")->required()->type_name("");
        parser.add_option("OUTPUT", options.output, "A file, or -")->required()->type_name("");
        command.add_options({parser, "Options"}, options);
        add_common_options(parser, command.operation, options);
        examples += command.examples;
    }
    app.footer(files_help + examples);
    if (!tools::parse_arguments(app, argc, argv)) {
        return std::nullopt;
    }
    if (options.operation == Operation::tensor) {
        check_tensor_usage(options);
    } else if (is_resampling(options.operation) && !options.size && !options.crop &&
               !options.format) {
        throw UsageError{"--size is required, unless --crop or --format is given"};
    }
    return options;
}

} // namespace cli
