#include "cli/report.hpp"

#include <unistd.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace cli {
namespace {

double milliseconds(std::chrono::nanoseconds time) {
    return std::chrono::duration<double, std::milli>{time}.count();
}

} // namespace

std::string timings_table(const Summary& summary) {
    const Totals& totals = summary.totals;
    const auto row = [&](const char* step, const Total& total) {
        if (!total) {
            return fmt::format("{:<9} {:>10}\n", step, "not timed");
        }
        const auto frames = static_cast<double>(std::max<std::uint64_t>(totals.frames, 1));
        return fmt::format("{:<9} {:>10.2f} {:>11.3f}\n", step, milliseconds(*total),
                           milliseconds(*total) / frames);
    };
    return fmt::format("device    {} ({})\n", summary.device.name, summary.device.platform_name) +
           fmt::format("frames    {} of {} to {}\n", totals.frames, to_string(summary.source),
                       to_string(summary.destination)) +
           fmt::format("launches  {} {}\n", summary.counters.launches, totals.kernel) +
           fmt::format("programs  {} built, {} loaded\n", summary.counters.programs_built,
                       summary.counters.programs_loaded) +
           fmt::format("{:<9} {:>10} {:>11}\n", "", "total ms", "ms a frame") +
           fmt::format("{:<9} {:>10.2f}\n", "build", milliseconds(summary.counters.build_time)) +
           row("upload", totals.upload) + row("kernel", totals.kernels) +
           row("download", totals.download) + row("wall", summary.wall);
}

std::string json_report(const Summary& summary) {
    using Json = nlohmann::ordered_json;
    const auto time = [](const Total& total) {
        return total ? Json(milliseconds(*total)) : Json();
    };
    Json report{{"device", summary.device.name},
                {"kernel", summary.totals.kernel},
                {"frames", summary.totals.frames},
                {"launches", summary.counters.launches},
                {"programs_built", summary.counters.programs_built},
                {"programs_loaded", summary.counters.programs_loaded},
                {"fallbacks", summary.counters.fallbacks},
                {"build_ms", time(summary.counters.build_time)},
                {"upload_ms", time(summary.totals.upload)},
                {"kernel_ms", time(summary.totals.kernels)},
                {"download_ms", time(summary.totals.download)},
                {"wall_ms", time(summary.wall)}};
    for (const clframe::Placement& item : summary.placements) {
        const clframe::Rect& content = item.content;
        report["items"].push_back(
            {{"content", {content.x, content.y, content.width, content.height}},
             {"scale", {item.scale_x, item.scale_y}},
             {"offset", {item.offset_x, item.offset_y}}});
    }
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

ProgressLine::ProgressLine(std::optional<std::uint64_t> frame_count, bool quiet)
    : frame_count_{frame_count}, enabled_{!quiet && ::isatty(STDERR_FILENO) != 0} {}

ProgressLine::~ProgressLine() {
    if (shown_length_ != 0) {
        (void)std::fprintf(stderr, "\r%*s\r", static_cast<int>(shown_length_), "");
    }
}

void ProgressLine::update(std::uint64_t frames) {
    constexpr std::chrono::milliseconds interval{100};
    const Clock::time_point now = Clock::now();
    if (!enabled_ || now < next_update_) {
        return;
    }
    next_update_ = now + interval;
    std::string line = fmt::format("frame {}", frames);
    if (frame_count_) {
        line += fmt::format(" of {}", *frame_count_);
    }
    // The rate leaves out the first frame, which waits for the kernel to be built.
    if (frames == 1) {
        first_frame_ = now;
    } else {
        line += fmt::format(", {:.1f} fps", static_cast<double>(frames - 1) * 1000 /
                                                milliseconds(now - first_frame_));
    }
    shown_length_ = std::max(shown_length_, line.size());
    (void)std::fprintf(stderr, "\r%-*s", static_cast<int>(shown_length_), line.c_str());
}

} // namespace cli
