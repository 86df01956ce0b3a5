#include "cli/output_info.hpp"
#include "cli/processor.hpp"
#include "cli/report.hpp"
#include "common/run_tool.hpp"

#include <algorithm>
#include <csignal>

namespace {

using namespace cli;
using namespace clframe;

bool same_file(const std::string& a, const std::string& b) {
    std::error_code ignored;
    const auto resolved = [&](const std::string& path) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    };
    return a == b || (!resolved(a).empty() && resolved(a) == resolved(b));
}

void check_usage(const Options& options) {
    if (options.input.empty() || options.output.empty()) {
        throw tools::UsageError{"a file name is empty"};
    }
    const bool raw = input_type(options.input, options.raw_pipes()) == FileType::raw;
    if (raw && (!options.in_format || !options.in_size)) {
        throw tools::UsageError{(options.input == "-" ? "standard input" : options.input) +
                                " is taken as raw frames, which need --in-format and --in-size"};
    }
    if (!raw && (options.in_format || options.in_size)) {
        throw tools::UsageError{
            "--in-format and --in-size go together, and are for raw input only"};
    }
    const std::array inputs{options.input, options.with, options.mask};
    if (std::ranges::count(inputs, "-") > 1) {
        throw tools::UsageError{"only one file can come from standard input"};
    }
    const auto is_report = [&](const std::string& path) {
        return path != "-" && same_file(options.report, path);
    };
    if (!options.report.empty() && options.report != "/dev/null" &&
        (same_file(options.report, options.output) || std::ranges::any_of(inputs, is_report))) {
        throw tools::UsageError{"--report " + options.report + " is also the input or the output"};
    }
}

FrameDesc raw_desc(const Options& options) {
    const Size size = options.in_size.value_or(Size{});
    return {options.in_format.value_or(Format::gray), size.width, size.height, 1,
            untagged_matrix(size.height)};
}

Totals process(const Context& context, const Options& options, Reader& reader, Processor& processor,
               Writer& writer, const FrameDesc& source, const FrameDesc& destination) {
    ProgressLine progress{reader.frame_count()};
    return run_frames({context, options.timings || !options.report.empty(), source, destination,
                       [&](auto&... call) { return processor.run(call...); },
                       [&](std::uint64_t frames) { progress.update(frames); }},
                      reader, writer);
}

void run(const Options& options) {
    const Clock::time_point start = Clock::now();
    check_usage(options);
    const FileType type =
        output_type(options.output, options.raw_pipes(), options.operation == Operation::tensor);
    InputFile input{options.input};
    const auto reader =
        open_reader(input, input_type(options.input, options.raw_pipes()), raw_desc(options));
    VideoInfo source = reader->info();
    source.desc = with_tags(source.desc, options.in_tags);
    VideoInfo destination = output_info(source, options);
    destination.expected_frames = reader->frame_count();
    Processor processor{options, source, destination.desc};

    OutputFile output{options.output};
    if (output.is_terminal()) {
        throw tools::UsageError{"the output is a terminal; redirect it, or name a file"};
    }
    const auto report =
        options.report.empty() ? nullptr : std::make_unique<OutputFile>(options.report);
    const Context context{options.device, options.context};
    const auto writer = open_writer(output, type, destination);
    const Totals totals =
        process(context, options, *reader, processor, *writer, source.desc, destination.desc);
    if (totals.frames == 0 && is_picture(type)) {
        input.fail("it has no frames");
    }

    const Summary summary{context.device(),      source.desc, destination.desc,
                          context.counters(),    totals,      Clock::now() - start,
                          processor.placements()};
    if (report) {
        report->write(json_report(summary));
        report->commit();
    }
    output.commit();
    if (options.timings) {
        (void)std::fputs(timings_table(summary).c_str(), stderr);
    }
}

} // namespace

int main(int argc, char** argv) {
    // A closed pipe ends the run quietly, even under a parent that ignores the signal.
    (void)std::signal(SIGPIPE, SIG_DFL);
    // A limit on file sizes is then reported like a full disk.
    (void)std::signal(SIGXFSZ, SIG_IGN);
    return tools::run_tool("clframe", [&] {
        if (const std::optional<Options> options = parse_options(argc, argv)) {
            run(*options);
        }
        return tools::done;
    });
}
