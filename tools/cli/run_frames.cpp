#include "cli/run_frames.hpp"

#include <clframe/pipeline.hpp>

namespace cli {
namespace {

using namespace clframe;
using media::Reader;
using media::Writer;

/// One frame being read, one on the device, and one being written.
constexpr std::size_t depth = 3;

void add(Total& total, const Event& event) {
    const std::optional<Timing> timing = event.timing();
    total = total && timing ? Total{*total + timing->duration()} : std::nullopt;
}

/// Keeps the kind of error, which decides the exit status. Frames count from 1, as in the readers'
/// messages; what goes wrong at the first one is not about that frame.
[[noreturn]] void rethrow(const FrameError& error) {
    const auto numbered = [&](const std::exception& cause) {
        return "frame " + std::to_string(error.frame() + 1) + ": " + cause.what();
    };
    if (error.frame() == 0) {
        error.rethrow_cause();
    }
    try {
        error.rethrow_cause();
    } catch (const DriverError& cause) {
        throw DriverError{numbered(cause), cause.code()};
    } catch (const std::exception& cause) {
        throw std::runtime_error{numbered(cause)};
    }
}

void feed(Pipeline& pipeline, Reader& reader) {
    try {
        while (!reader.is_exhausted()) {
            pipeline.change_source(reader.info().desc);
            if (!reader.read(pipeline.input().bytes())) {
                break;
            }
            pipeline.submit();
        }
    } catch (...) {
        // A pipe still gets every frame before a damaged one.
        pipeline.finish();
        throw;
    }
    pipeline.finish();
}

} // namespace

Totals run_frames(const FrameJob& setup, Reader& reader, Writer& writer) {
    Totals totals;
    // Results that are in flight together never share an element.
    const auto results = static_cast<std::size_t>(setup.options.results);
    std::vector<std::vector<Event>> calls(depth * results);
    const auto calls_of = [&](const auto& result) -> std::vector<Event>& {
        return calls[result.number % depth * results + static_cast<std::size_t>(result.result)];
    };
    const auto work = [&](const PipelineFrame& frame) { calls_of(frame) = setup.operation(frame); };
    const auto deliver = [&](const PipelineOutput& output) {
        if (output.result == 0) {
            add(totals.upload, output.uploaded);
        }
        for (const Event& call : calls_of(output)) {
            add(totals.kernels, call);
            totals.kernel = call.kernel();
        }
        add(totals.download, output.downloaded);
        try {
            writer.write(output.bytes);
        } catch (...) {
            setup.input.interrupt();
            throw;
        }
        setup.on_progress(++totals.frames);
    };
    try {
        PipelineOptions options = setup.options;
        options.depth = depth;
        Pipeline pipeline{setup.context, setup.source, setup.destination, work, deliver, options};
        feed(pipeline, reader);
    } catch (const FrameError& error) {
        rethrow(error);
    }
    writer.finish();
    return totals;
}

} // namespace cli
