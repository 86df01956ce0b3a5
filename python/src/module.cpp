// clframe._core: what the package in ../clframe calls. It is no interface for anybody else.

#include "operands.hpp"

#include <nanobind/stl/map.h>

namespace clframe::python {
namespace {

using Waits = nb::call_guard<Unlocked>;

nb::tuple members_of(const Device& device) {
    return nb::make_tuple(device.index, device.name, to_string(device.type), device.vendor,
                          device.version, device.driver_version, device.platform_name,
                          device.usable, device.shares_host_memory, device.compute_units,
                          device.global_memory_bytes, device.max_allocation_bytes);
}

std::filesystem::path path_of(const nb::bytes& name) {
    return std::string{name.c_str(), name.size()};
}

void bind_contexts(nb::module_& module) {
    module.def("list_devices", [] {
        const auto devices = make_held(list_devices);
        nb::list found;
        for (const Device& device : *devices) {
            found.append(members_of(device));
        }
        return found;
    });
    using Own = Handle<Context>;
    nb::class_<Own>(module, "Context")
        .def_static(
            "open",
            [](const std::string& selector, const nb::bytes& kernel_dir, const nb::bytes& cache_dir,
               bool disk_cache) {
                const ContextOptions options{path_of(kernel_dir), path_of(cache_dir), disk_cache};
                return Own{make_held([&] { return Context{selector, options}; })};
            })
        .def("device", [](const Own& own) { return members_of(own.value->device()); })
        .def(
            "cuda_device", [](const Own& own) { return cuda::device_number(*own.value); }, Waits{})
        .def(
            "counters",
            [](const Own& own) {
                const Counters made = own.value->counters();
                return std::tuple{made.programs_built,
                                  made.programs_loaded,
                                  std::chrono::duration<double>{made.build_time}.count(),
                                  made.launches,
                                  made.allocations,
                                  made.fallbacks};
            },
            Waits{});
}

void bind_streams(nb::module_& module) {
    using Done = Handle<const Completion>;
    nb::class_<Done>(module, "Event")
        .def(
            "wait", [](const Done& own) { own.value->event.wait(); }, Waits{})
        .def(
            "ready", [](const Done& own) { return own.value->event.ready(); }, Waits{})
        .def("kernel", [](const Done& own) { return own.value->event.kernel(); })
        .def(
            "timing",
            [](const Done& own) {
                const std::optional<Timing> at = own.value->event.timing();
                return at ? std::optional{std::array{at->queued.count(), at->submitted.count(),
                                                     at->started.count(), at->ended.count()}}
                          : std::nullopt;
            },
            Waits{});
    using Own = Handle<Stream>;
    nb::class_<Own>(module, "Stream")
        .def_static("open",
                    [](const Handle<Context>& context, bool timings, std::string_view shape) {
                        return Own{make_held([&] {
                            return Stream{*context.value, {timings, parse_shape(shape)}};
                        })};
                    })
        .def("shape", [](const Own& own) { return to_string(own.value->shape()); })
        .def(
            "wait", [](const Own& own, const Done& event) { own.value->wait(event.value->event); },
            Waits{})
        .def(
            "finish", [](const Own& own) { own.value->finish(); }, Waits{});
}

void bind_kernels(nb::module_& module) {
    using Own = Handle<Kernel>;
    using Defines = std::map<std::string, std::string>;
    nb::class_<Own>(module, "Kernel")
        .def_static("from_source",
                    [](const Handle<Context>& context, const std::string& source,
                       const std::string& name, const Defines& defines) {
                        return Own{make_held([&] {
                            return Kernel::from_source(*context.value, source, name, {defines});
                        })};
                    })
        .def_static("from_file", [](const Handle<Context>& context, const nb::bytes& file,
                                    const std::string& name, const Defines& defines) {
            const std::filesystem::path path = path_of(file);
            return Own{make_held([&] { return Kernel{*context.value, path, name, {defines}}; })};
        });
}

} // namespace
} // namespace clframe::python

NB_MODULE(_core, module) { // NOLINT(performance-unnecessary-value-param)
    using namespace clframe::python;
    bind_interpreter(module);
    bind_descriptions(module);
    bind_values(module);
    bind_contexts(module);
    bind_streams(module);
    bind_kernels(module);
    bind_arrays(module);
    bind_operands(module);
    bind_operations(module);
    bind_pipeline(module);
}
