#include "cli/output_info.hpp"
#include "cli/report.hpp"
#include "common/run_tool.hpp"

#include <csignal>

namespace {

using namespace cli;
using namespace clframe;

Event operate(const Stream& stream, const Frame& source, const Frame& destination,
              const Options& options) {
    if (options.operation == Operation::scale) {
        return scale(stream, source, destination,
                     {options.resize.crop, options.resize.convert_color});
    }
    return resize(stream, source, destination, options.resize);
}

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
    check_input_options(options);
    if (!options.report.empty() && options.report != "/dev/null" &&
        (same_file(options.report, options.output) ||
         (options.input != "-" && same_file(options.report, options.input)))) {
        throw tools::UsageError{"--report " + options.report + " is also the input or the output"};
    }
}

Totals process(const Context& context, Reader& reader, Writer& writer, const FrameDesc& source,
               const FrameDesc& destination, const Options& options) {
    const Stream stream{context, {.timings = options.timings || !options.report.empty()}};
    ProgressLine progress{reader.frame_count()};
    return run_pipeline(
        {stream, source, destination,
         [&](const Frame& from, const Frame& to) { return operate(stream, from, to, options); },
         [&](std::uint64_t frames) { progress.update(frames); }},
        reader, writer);
}

void run(const Options& options) {
    const Clock::time_point start = Clock::now();
    check_usage(options);
    const FileType output_type = file_type(options.output, options);
    InputFile input{options.input};
    const auto reader = open_reader(input, file_type(options.input, options), options);
    VideoInfo source = reader->info();
    source.desc = with_tags(source.desc, options.in_tags);
    const VideoInfo destination = output_info(source, options);

    OutputFile output{options.output};
    if (output.is_terminal()) {
        throw tools::UsageError{"the output is a terminal; redirect it, or name a file"};
    }
    const auto report =
        options.report.empty() ? nullptr : std::make_unique<OutputFile>(options.report);
    const Context context{options.device, options.context};
    const auto writer = open_writer(output, output_type, destination);
    const Totals totals =
        process(context, *reader, *writer, source.desc, destination.desc, options);

    const Summary summary{context.device(),   source.desc, destination.desc,
                          context.counters(), totals,      Clock::now() - start};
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
    return tools::run_tool("clframe", [&] {
        if (const std::optional<Options> options = parse_options(argc, argv)) {
            run(*options);
        }
        return tools::done;
    });
}
