#include <clframe/clframe.hpp>

#include "bench/runner.hpp"
#include "common/parse_arguments.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace {

using namespace bench;
using Json = nlohmann::ordered_json;

constexpr const char* legend = R"(Columns:
  us       median wall time for one picture; +-% is the range of the middle half of the passes
  GB/s     the picture's source and destination bytes over that time
  copy %   that rate as a share of a plain copy's
  copies   the time, counted in plain copies of the source picture
  peers    on a CPU device: each one's time on the same cores, and how many times clframe's it is

Examples:
  clframe-bench --device gpu
  clframe-bench --device cpu --filter "nv12 4K to 1440p" --json)";

/// What a row comes to beside the copy rate.
struct Rates {
    Rates(const Row& row, double copy_rate)
        : gigabytes_per_s{static_cast<double>(row.bytes) / row.time.median_s / 1e9},
          share_of_copy{gigabytes_per_s * 1e9 / copy_rate}, copies{row.time.median_s * copy_rate /
                                                                   (2.0 * static_cast<double>(
                                                                              row.source_bytes))} {}

    double gigabytes_per_s;
    double share_of_copy;
    double copies;
};

void print_row(const Row& row, const Rates& rates) {
    fmt::print("{:<33} {:<13} {:>8.1f} {:>4.0f} {:>7.1f} {:>6.0f} {:>6.2f}", row.name, row.kernel,
               row.time.median_s * 1e6, row.time.spread * 100, rates.gigabytes_per_s,
               rates.share_of_copy * 100, rates.copies);
    for (const PeerTime& peer : row.peers) {
        fmt::print("  {} {:.0f} ({:.2f}x)", peer.name, peer.time.median_s * 1e6,
                   peer.time.median_s / row.time.median_s);
    }
    fmt::print("\n");
    (void)std::fflush(stdout);
}

Json json_row(const Row& row, const Rates& rates) {
    const auto entry = [](const std::string& name, const Time& time) {
        return Json{{"name", name}, {"median_us", time.median_s * 1e6}, {"spread", time.spread}};
    };
    Json json = entry(row.name, row.time);
    json.update({{"kernel", row.kernel},
                 {"gb_per_s", rates.gigabytes_per_s},
                 {"share_of_copy", rates.share_of_copy},
                 {"copies", rates.copies},
                 {"peers", Json::array()}});
    for (const PeerTime& peer : row.peers) {
        json["peers"].push_back(entry(peer.name, peer.time));
    }
    return json;
}

void run(const clframe::Context& context, const std::vector<Case>& cases, const Settings& settings,
         bool as_json) {
    const clframe::Device& device = context.device();
    const double copy_rate = measure_copy_rate(context, settings);
    if (!as_json) {
        fmt::print("{} ({}, {} compute units)\ncopy: {:.1f} GB/s; {} picture(s) a call\n\n",
                   device.name, device.platform_name, device.compute_units, copy_rate / 1e9,
                   settings.pictures_per_call);
        fmt::print("{:<33} {:<13} {:>8} {:>4} {:>7} {:>6} {:>6}  peers\n", "case", "kernel", "us",
                   "+-%", "GB/s", "copy %", "copies");
    }
    Json report{{"device", device.name},
                {"platform", device.platform_version},
                {"copy_gb_per_s", copy_rate / 1e9},
                {"pictures_per_call", settings.pictures_per_call}};
    for (const Case& work : cases) {
        const Row row = run_case(context, work, settings);
        report["cases"].push_back(json_row(row, {row, copy_rate}));
        if (!as_json) {
            print_row(row, {row, copy_rate});
        }
    }
    if (as_json) {
        fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
    }
}

int run_command(int argc, char** argv) {
    std::string selector;
    std::string filter;
    Settings settings{.pictures_per_call = 0};
    bool as_json = false;
    bool list = false;
    CLI::App app{"Times clframe beside a plain copy and other libraries.", "clframe-bench"};
    app.add_option("--device", selector, "An index, gpu, cpu, or part of a name");
    app.add_option("--filter", filter, "Only the cases whose names contain this");
    app.add_option("--batch", settings.pictures_per_call, "Pictures a call (1 on a CPU, else 32)")
        ->check(CLI::Range(1, 256));
    app.add_option("--seconds", settings.seconds, "Time spent on each measurement (0.5)")
        ->check(CLI::Range(0.0, 600.0));
    app.add_flag("--json", as_json, "Print JSON in place of the table");
    app.add_flag("--list", list, "Print the cases' names and stop");
    app.set_version_flag("--version", std::string{clframe::version()});
    app.footer(legend);
    if (!tools::parse_arguments(app, argc, argv)) {
        return tools::done;
    }

    std::vector<Case> cases = all_cases();
    std::erase_if(cases,
                  [&](const Case& work) { return work.name.find(filter) == std::string::npos; });
    if (cases.empty()) {
        throw tools::UsageError{fmt::format("no case's name contains '{}'; see --list", filter)};
    }
    if (list) {
        for (const Case& work : cases) {
            fmt::print("{}\n", work.name);
        }
        return tools::done;
    }
    const clframe::Context context{selector};
    if (settings.pictures_per_call == 0) {
        settings.pictures_per_call = context.device().type == clframe::DeviceType::cpu ? 1 : 32;
    }
    run(context, cases, settings, as_json);
    return tools::done;
}

} // namespace

int main(int argc, char** argv) {
    return tools::run_tool("clframe-bench", [&] { return run_command(argc, argv); });
}
