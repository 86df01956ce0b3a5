#include "info/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace info {
namespace {

using clframe::Device;
using clframe::Platform;
using Json = nlohmann::ordered_json;

constexpr std::array vector_types{"char", "short", "int", "long", "half", "float", "double"};

std::string bytes(std::uint64_t count) {
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
    double scaled = static_cast<double>(count) / 1024;
    std::size_t unit = 0;
    for (; scaled >= 1024 && unit + 1 < units.size(); ++unit) {
        scaled /= 1024;
    }
    return fmt::format("{} bytes ({:.4g} {})", count, scaled, units[unit]);
}

std::string widths(const std::array<int, vector_types.size()>& values) {
    std::string list;
    for (std::size_t i = 0; i < values.size(); ++i) {
        list += fmt::format("{}{} {}", i == 0 ? "" : ", ", vector_types[i], values[i]);
    }
    return list;
}

const char* yes_no(bool value) {
    return value ? "yes" : "no";
}

template <typename Value>
void line(std::string_view label, const Value& value) {
    fmt::print("    {:<24} {}\n", label, value);
}

void wrapped(std::string_view label, const std::vector<std::string>& words) {
    constexpr std::size_t longest = 70;
    std::string row;
    for (const std::string& word : words) {
        if (!row.empty() && row.size() + word.size() >= longest) {
            line(std::exchange(label, ""), std::exchange(row, ""));
        }
        row += (row.empty() ? "" : " ") + word;
    }
    line(label, row);
}

std::string remark(const Device& device, int chosen) {
    if (!device.usable) {
        return " (not usable: it needs OpenCL 1.2, a compiler, 64-bit integers and IEEE rounding)";
    }
    return device.index == chosen ? " (default)" : "";
}

void print_device(const Device& device, int chosen) {
    fmt::print("\n  Device {}: {}{}\n", device.index, device.name, remark(device, chosen));
    line("Type", to_string(device.type));
    line("Vendor", device.vendor);
    line("Version", device.version);
    line("OpenCL C version", device.opencl_c_version);
    line("Driver version", device.driver_version);
    line("Compute units", device.compute_units);
    line("Max clock", fmt::format("{} MHz", device.max_clock_mhz));
    line("Address bits", device.address_bits);
    line("Global memory", bytes(device.global_memory_bytes));
    line("Global memory cache", bytes(device.global_cache_bytes));
    line("Local memory", bytes(device.local_memory_bytes));
    line("Constant memory", bytes(device.constant_memory_bytes));
    line("Shares host memory", yes_no(device.shares_host_memory));
    line("Max allocation", bytes(device.max_allocation_bytes));
    line("Max kernel arguments", bytes(device.max_argument_bytes));
    line("Max work-group size", device.max_work_group_size);
    line("Max work-item sizes", fmt::format("{}", fmt::join(device.max_work_item_sizes, "x")));
    line("Preferred vector widths", widths(device.preferred_vector_widths));
    line("Native vector widths", widths(device.native_vector_widths));
    line("Images", device.image_support
                       ? fmt::format("yes, up to {}", fmt::join(device.max_image_size, "x"))
                       : "no");
    line("fp16", yes_no(device.fp16));
    line("fp64", yes_no(device.fp64));
    line("Exact float division", yes_no(device.exact_division));
    line("Fused multiply-add", yes_no(device.fused_multiply_add));
    line("Timer resolution", device.timer_resolution_ns != 0
                                 ? fmt::format("{} ns", device.timer_resolution_ns)
                                 : "cannot time");
    wrapped("Extensions", device.extensions);
}

Json widths_json(const std::array<int, vector_types.size()>& values) {
    Json json;
    for (std::size_t i = 0; i < values.size(); ++i) {
        json[vector_types[i]] = values[i];
    }
    return json;
}

Json device_json(const Device& device, int chosen) {
    return {{"index", device.index},
            {"name", device.name},
            {"type", std::string{to_string(device.type)}},
            {"default", device.index == chosen},
            {"usable", device.usable},
            {"vendor", device.vendor},
            {"version", device.version},
            {"opencl_c_version", device.opencl_c_version},
            {"driver_version", device.driver_version},
            {"compute_units", device.compute_units},
            {"max_clock_mhz", device.max_clock_mhz},
            {"address_bits", device.address_bits},
            {"global_memory_bytes", device.global_memory_bytes},
            {"global_cache_bytes", device.global_cache_bytes},
            {"local_memory_bytes", device.local_memory_bytes},
            {"constant_memory_bytes", device.constant_memory_bytes},
            {"shares_host_memory", device.shares_host_memory},
            {"max_allocation_bytes", device.max_allocation_bytes},
            {"max_argument_bytes", device.max_argument_bytes},
            {"max_work_group_size", device.max_work_group_size},
            {"max_work_item_sizes", device.max_work_item_sizes},
            {"preferred_vector_widths", widths_json(device.preferred_vector_widths)},
            {"native_vector_widths", widths_json(device.native_vector_widths)},
            {"image_support", device.image_support},
            {"max_image_size", device.max_image_size},
            {"fp16", device.fp16},
            {"fp64", device.fp64},
            {"exact_division", device.exact_division},
            {"fused_multiply_add", device.fused_multiply_add},
            {"timer_resolution_ns", device.timer_resolution_ns},
            {"extensions", device.extensions}};
}

} // namespace

void print_devices(const std::vector<Platform>& platforms, int chosen) {
    for (const Platform& platform : platforms) {
        fmt::print("{}Platform: {}\n", &platform == &platforms.front() ? "" : "\n", platform.name);
        line("Library", platform.library);
        line("Found by", platform.origin);
        line("Vendor", platform.vendor);
        line("Version", platform.version);
        line("Profile", platform.profile);
        wrapped("Extensions", platform.extensions);
        line("Devices", platform.devices.size());
        if (!platform.error.empty()) {
            line("Error", platform.error);
        }
        for (const Device& device : platform.devices) {
            print_device(device, chosen);
        }
    }
}

void print_device_list(const std::vector<Platform>& platforms, int chosen) {
    for (const Platform& platform : platforms) {
        for (const Device& device : platform.devices) {
            fmt::print("{}: {} [{}, {}]{}\n", device.index, device.name, to_string(device.type),
                       platform.name, remark(device, chosen));
        }
    }
}

void print_devices_json(const std::vector<Platform>& platforms, int chosen) {
    Json list = Json::array();
    for (const Platform& platform : platforms) {
        Json devices = Json::array();
        for (const Device& device : platform.devices) {
            devices.push_back(device_json(device, chosen));
        }
        list.push_back({{"name", platform.name},
                        {"library", platform.library},
                        {"origin", platform.origin},
                        {"vendor", platform.vendor},
                        {"version", platform.version},
                        {"profile", platform.profile},
                        {"extensions", platform.extensions},
                        {"error", platform.error.empty() ? Json() : Json(platform.error)},
                        {"devices", devices}});
    }
    fmt::print("{}\n",
               Json{{"platforms", list}}.dump(2, ' ', false, Json::error_handler_t::replace));
}

} // namespace info
