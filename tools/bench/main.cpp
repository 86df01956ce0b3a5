#include <clframe/clframe.hpp>

#include "bench/chart.hpp"
#include "common/parse_arguments.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace {

using namespace bench;
using Json = nlohmann::ordered_json;

constexpr const char* legend = R"(Columns:
  us      median wall time for one picture; +-% is the range of the middle half of the passes
  GB/s    the least bytes that must be read and written, over that time
  copy %  that rate as a share of a plain copy's, which is timed in turn with each case
  lead    the best peer's time over clframe's
  peers   each one's time on the same hardware, and where it does less work

Examples:
  clframe-bench --device gpu
  clframe-bench --device cpu --filter "nv12 4K to 1440p" --filter tensor --json)";

/// What a row comes to; each is empty where it does not apply.
struct Rates {
    explicit Rates(const Row& row) {
        if (row.bytes != 0) {
            gigabytes_per_s = static_cast<double>(row.bytes) / row.time.median_s / 1e9;
            share_of_copy = *gigabytes_per_s * 1e9 / row.copy_bytes_per_s;
        }
        for (const PeerTime& peer : row.peers) {
            const double ratio = peer.time.median_s / row.time.median_s;
            lead = std::min(lead.value_or(ratio), ratio);
        }
    }

    std::optional<double> gigabytes_per_s;
    std::optional<double> share_of_copy;
    std::optional<double> lead;
};

void print_row(const Row& row, const Rates& rates) {
    const auto cell = [](std::optional<double> value, double unit, int digits) {
        return value ? fmt::format("{:.{}f}", *value * unit, digits) : "";
    };
    fmt::print("{:<52} {:<17} {:>8.2f} {:>4.0f} {:>7} {:>6} {:>5}", row.name, row.kernel,
               row.time.median_s * 1e6, row.time.spread * 100, cell(rates.gigabytes_per_s, 1, 1),
               cell(rates.share_of_copy, 100, 0), cell(rates.lead, 1, 2));
    for (const PeerTime& peer : row.peers) {
        fmt::print("  {} {:.1f}{}", peer.name, peer.time.median_s * 1e6,
                   peer.note.empty() ? "" : " (" + peer.note + ')');
    }
    fmt::print("\n");
    (void)std::fflush(stdout);
}

Json json_row(const Row& row, const Rates& rates) {
    const auto entry = [](const std::string& name, const Time& time) {
        return Json{{"name", name}, {"median_us", time.median_s * 1e6}, {"spread", time.spread}};
    };
    const auto number = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
    Json json = entry(row.name, row.time);
    json.update({{"kernel", row.kernel},
                 {"gb_per_s", number(rates.gigabytes_per_s)},
                 {"copy_gb_per_s", row.bytes != 0 ? Json(row.copy_bytes_per_s / 1e9) : Json()},
                 {"share_of_copy", number(rates.share_of_copy)},
                 {"lead", number(rates.lead)},
                 {"peers", Json::array()}});
    for (const PeerTime& peer : row.peers) {
        json["peers"].push_back(entry(peer.name, peer.time));
        json["peers"].back()["less_work"] = peer.note;
    }
    return json;
}

std::vector<Row> run(const clframe::Context& context, const std::vector<Case>& cases,
                     const Settings& settings, bool as_json) {
    const clframe::Device& device = context.device();
    const Contender copier = make_copier(context);
    if (!as_json) {
        fmt::print("{} ({}, {} compute units); {} picture(s) a call\n\n", device.name,
                   device.platform_name, device.compute_units, settings.pictures_per_call);
        fmt::print("{:<52} {:<17} {:>8} {:>4} {:>7} {:>6} {:>5}  peers\n", "case", "kernel", "us",
                   "+-%", "GB/s", "copy %", "lead");
    }
    Json report{{"device", device.name},
                {"platform", device.platform_version},

                {"pictures_per_call", settings.pictures_per_call}};
    std::vector<Row> rows;
    for (const Case& work : cases) {
        if (work.kind == Kind::from_cuda && context.device().platform_name != "NVIDIA CUDA") {
            continue;
        }
        const Row& row = rows.emplace_back(run_case(context, work, copier, settings));
        report["cases"].push_back(json_row(row, Rates{row}));
        if (!as_json) {
            print_row(row, Rates{row});
        }
    }
    if (as_json) {
        fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
    }
    return rows;
}

/// A filter that starts with ^ matches the start of a name.
std::vector<Case> chosen_cases(const std::vector<std::string>& filters) {
    std::vector<Case> cases = all_cases();
    const auto matches = [](const Case& work, const std::string& filter) {
        return ('^' + work.name).find(filter) != std::string::npos;
    };
    for (const std::string& filter : filters) {
        if (std::ranges::none_of(cases, [&](const Case& work) { return matches(work, filter); })) {
            throw tools::UsageError{
                fmt::format("no case's name contains '{}'; see --list", filter)};
        }
    }
    std::erase_if(cases, [&](const Case& work) {
        return !filters.empty() && std::ranges::none_of(filters, [&](const auto& filter) {
            return matches(work, filter);
        });
    });
    return cases;
}

int run_command(int argc, char** argv) {
    std::string selector;
    std::vector<std::string> filters;
    Settings settings{.pictures_per_call = 0};
    std::string chart_path;
    bool as_json = false;
    bool list = false;
    CLI::App app{"Times clframe beside a plain copy and other libraries.", "clframe-bench"};
    app.add_option("--device", selector, "An index, gpu, cpu, or part of a name");
    app.add_option("--filter", filters,
                   "Only the cases whose names contain this, or start with it after ^; may repeat");
    app.add_flag("--peers,!--no-peers", settings.peers,
                 "Time the other libraries too (the default)");
    app.add_option("--batch", settings.pictures_per_call, "Pictures a call (1 on a CPU, else 32)")
        ->check(CLI::Range(1, 256));
    app.add_option("--seconds", settings.seconds, "Time spent on each measurement (0.5)")
        ->check(CLI::Range(0.0, 600.0));
    app.add_flag("--json", as_json, "Print JSON in place of the table");
    app.add_option("--chart", chart_path, "Also draw the results in this SVG file");
    app.add_flag("--list", list, "Print the cases' names and stop");
    app.set_version_flag("--version", std::string{clframe::version()});
    app.footer(legend);
    if (!tools::parse_arguments(app, argc, argv)) {
        return tools::done;
    }

    const std::vector<Case> cases = chosen_cases(filters);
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
    const std::vector<Row> rows = run(context, cases, settings, as_json);
    if (!chart_path.empty() &&
        !(std::ofstream{chart_path} << chart(context.device().name, rows) << std::flush)) {
        throw std::runtime_error{"cannot write " + chart_path};
    }
    return tools::done;
}

} // namespace

int main(int argc, char** argv) {
    return tools::run_tool("clframe-bench", [&] { return run_command(argc, argv); });
}
