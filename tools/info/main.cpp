#include <clframe/clframe.hpp>

#include "common/parse_arguments.hpp"
#include "info/reports.hpp"

#include <fmt/format.h>

namespace {

using namespace clframe;

constexpr const char* footer =
    R"(Exit status: 0 done; 1 a self-test failed; 2 wrong usage; 3 no such device, or a driver failure.

Examples:
  clframe-info --list
  clframe-info --selftest --device gpu)";

void print_formats() {
    constexpr std::array families{"gray", "yuv", "rgb", "array"};
    fmt::print("{:<13} {:<6} {:>4} {:>8} {:>6}  chroma\n", "format", "family", "bits", "channels",
               "planes");
    for (const FormatInfo& format : all_formats()) {
        const Component& chroma = format.components[1];
        const int across = 4 / chroma.cell_width;
        const std::string subsampling =
            fmt::format("  4:{}:{}", across, chroma.cell_height == 1 ? across : 0);
        fmt::print("{:<13} {:<6} {:>4} {:>8} {:>6}{}\n", format.name,
                   families.at(static_cast<std::size_t>(format.family)), format.bits,
                   format.component_count, format.plane_count,
                   format.family == Family::yuv ? subsampling.c_str() : "");
    }
}

void print_cache(std::string_view verb, const CacheContents& contents) {
    if (contents.directory.empty()) {
        fmt::print("There is no cache directory; set HOME or CLFRAME_CACHE_DIR.\n");
        return;
    }
    fmt::print("{}: {}{} entries, {} bytes\n", contents.directory.string(), verb, contents.entries,
               contents.bytes);
    if (!contents.problem.empty()) {
        fmt::print("New programs are not kept: {}.\n", contents.problem);
    }
}

/// The devices are printed even if none can be chosen; then the reason follows.
void report_devices(const std::string& selector, void (*print)(const std::vector<Platform>&, int)) {
    const std::vector<Platform> platforms = list_platforms();
    try {
        print(platforms, select_device(selector).index);
    } catch (const DeviceNotFound&) {
        print(platforms, -1);
        throw;
    }
}

int run_command(int argc, char** argv) {
    std::string selector;
    std::string cache_dir;
    bool no_cache = false;
    CLI::App app{"Reports every OpenCL platform and device, and checks clframe on one.",
                 "clframe-info"};
    CLI::App& modes = *app.add_option_group("In place of the readable report");
    modes.require_option(0, 1);
    const auto mode = [&](const char* name, const std::string& help) {
        return modes.add_flag(name, help);
    };
    CLI::Option* list = mode("--list", "One line for each device");
    CLI::Option* formats = mode("--formats", "The pixel formats");
    CLI::Option* cache = mode("--cache", "Where the program cache is, its size, and any problem");
    CLI::Option* clear = mode("--clear-cache", "Remove clframe's entries from it");
    const CLI::Option* selftest =
        mode("--selftest", "Check that every kernel gives the known bytes");
    const CLI::Option* json = app.add_flag("--json")
                                  ->description("The whole report, or the self-test's, as JSON")
                                  ->excludes(list, formats, cache, clear);
    app.add_option("--device", selector,
                   "An index, gpu, cpu, or part of a name (or CLFRAME_DEVICE)");
    app.add_option("--cache-dir", cache_dir, "The program cache (or CLFRAME_CACHE_DIR)");
    app.add_flag("--no-cache", no_cache, "Keep no kernels on disk");
    app.set_version_flag("--version", std::string{version()});
    app.footer(footer);
    if (!tools::parse_arguments(app, argc, argv)) {
        return tools::done;
    }

    const ContextOptions options{.cache_dir = cache_dir, .disk_cache = !no_cache};
    if (*selftest) {
        return info::print_selftest(Context{selector, options}, json->count() != 0)
                   ? tools::done
                   : tools::bad_input;
    }
    if (*formats) {
        print_formats();
    } else if (*cache) {
        print_cache("", inspect_cache(options));
    } else if (*clear) {
        print_cache("removed ", clear_cache(options));
    } else if (*json) {
        report_devices(selector, info::print_devices_json);
    } else {
        report_devices(selector, *list ? info::print_device_list : info::print_devices);
    }
    return tools::done;
}

} // namespace

int main(int argc, char** argv) {
    return tools::run_tool("clframe-info", [&] { return run_command(argc, argv); });
}
