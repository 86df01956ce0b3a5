#include "runtime.hpp"

#include <clframe/interop/cuda.hpp>

#include "cuda.hpp"

namespace clframe::python {

namespace {

using Waits = nb::call_guard<Unlocked>;

constinit const Imported device_type{"clframe._runtime", "Device"};
constinit const Imported counters_type{"clframe._runtime", "Counters"};
constinit const Imported timing_type{"clframe._runtime", "Timing"};
constinit const Imported enter{"clframe._runtime", "enter"};
constinit const Imported leave{"clframe._runtime", "leave"};
constinit const Imported usual_target{"clframe._runtime", "usual_target"};

/// The GIL guards it.
std::vector<std::weak_ptr<Stream>> all_streams;

/// A driver may still be compiling for a stream when its own exit handlers run.
void finish_all() {
    begin_exit();
    for (const std::weak_ptr<Stream>& known : std::exchange(all_streams, {})) {
        if (const auto stream = known.lock()) {
            try {
                const Unlocked unlocked;
                stream->finish();
            } catch (const Error&) {
                // It has failed, or it is that of a forked child's parent.
            }
        }
    }
}

nb::object object_of(const Device& device) {
    return device_type(device.index, device.name, to_string(device.type), device.vendor,
                       device.version, device.driver_version, device.platform_name, device.usable,
                       device.shares_host_memory, device.compute_units, device.global_memory_bytes,
                       device.max_allocation_bytes);
}

/// Python has no use for OpenCL's own objects, so it launches through CUDA wherever that is there.
Context opened(const std::string& selector, const ContextOptions& options) {
    const Device device = select_device(selector);
    if (options.launcher == Launcher::automatic && device.platform_name == "NVIDIA CUDA" &&
        std::getenv("CLFRAME_LAUNCHER") == nullptr) {
        try {
            ContextOptions in_cuda = options;
            in_cuda.launcher = Launcher::cuda;
            return Context{device, in_cuda};
        } catch (const Error&) {
            // `launcher` tells which it has, and an array of CUDA's is then refused.
        }
    }
    return Context{device, options};
}

void open_context(ContextObject* own, nb::handle device, const std::filesystem::path& cache_dir,
                  const std::filesystem::path& kernel_dir, Truth disk_cache,
                  std::string_view launcher, const std::filesystem::path& trace_file) {
    const std::string selector =
        nb::str{nb::isinstance(device, device_type.get()) ? device.attr("index")
                                                          : nb::borrow(device)}
            .c_str();
    new (own) ContextObject{make_held([&] {
        return opened(selector, {.kernel_dir = kernel_dir,
                                 .cache_dir = cache_dir,
                                 .disk_cache = disk_cache,
                                 .launcher = parse_launcher(launcher),
                                 .trace_file = trace_file});
    })};
}

void bind_contexts(nb::module_& module) {
    using Own = const ContextObject&;
    local_class<ContextObject>(module, "Context",
                               "One device, with its programs. Threads may share it. `with` makes "
                               "it the one that calls use.\n\n"
                               "`device` is a Device, an index, \"gpu\", \"cpu\", or part of a "
                               "name. By default it is what "
                               "CLFRAME_DEVICE names, or else the best device.")
        .def("__init__", open_context, "device"_a = "", nb::kw_only{}, "cache_dir"_a = "",
             "kernel_dir"_a = "", "disk_cache"_a = true, "launcher"_a = "automatic",
             "trace_file"_a = "")
        .def_prop_ro(
            "launcher", [](Own own) { return to_string(own.value->launcher()); },
            "The driver that runs its kernels: cuda on NVIDIA's GPUs, and else opencl.")
        .def_prop_ro(
            "device", [](Own own) { return object_of(own.value->device()); },
            nb::sig{"def device(self) -> clframe.Device"})
        .def(
            "counters",
            [](Own own) {
                const Counters made = own.value->counters();
                return counters_type(made.programs_built, made.programs_loaded,
                                     std::chrono::duration<double>{made.build_time}.count(),
                                     made.launches, made.allocations, made.fallbacks);
            },
            nb::sig{"def counters(self) -> clframe.Counters"}, "What it has done so far.")
        .def("__enter__", [](nb::handle_t<ContextObject> own) { return ContextHint{enter(own)}; })
        .def("__exit__", [](Own, const nb::args&) { leave(); })
        .def("__repr__", [](Own own) {
            return nb::str{"<clframe.Context on {0.name} ({0.platform_name})>"}.format(
                object_of(own.value->device()));
        });
    define(module, "context_of", [](nb::handle given) {
        return ContextHint{Target{nb::none(), given}.context_object};
    });
    module.def("list_devices", [] {
        nb::list found;
        for (const auto devices = make_held(list_devices); const Device& device : *devices) {
            found.append(object_of(device));
        }
        return found;
    });
    module.def("list_platforms", [] {
        nb::list found;
        for (const auto platforms = make_held(list_platforms); const Platform& own : *platforms) {
            nb::list devices;
            for (const Device& device : own.devices) {
                devices.append(object_of(device));
            }
            found.append(nb::make_tuple(own.name, std::filesystem::path{own.library},
                                        lenient(own.origin), lenient(own.error), devices));
        }
        return found;
    });
    module.def("add_driver", add_driver);
}

void bind_events(nb::module_& module) {
    using Own = const EventObject&;
    local_class<EventObject>(module, "Event", "The completion of one call. `Frame.event` gives it.")
        .def(
            "wait", [](Own own) { own.value->event.wait(); }, Waits{},
            "Blocks until the work is done.")
        .def(
            "ready", [](Own own) { return own.value->event.ready(); }, Waits{},
            "Whether the work is done.")
        .def(
            "timing",
            [](Own own) {
                const std::optional<Timing> at =
                    *make_held([&] { return own.value->event.timing(); });
                return at ? timing_type(at->queued.count(), at->submitted.count(),
                                        at->started.count(), at->ended.count())
                          : nb::none();
            },
            nb::sig{"def timing(self) -> clframe.Timing | None"},
            "Waits. None if the stream has timings off, or the driver cannot time.")
        .def_prop_ro(
            "kernel", [](Own own) { return own.value->event.kernel(); },
            "The name of the last kernel that the call launched; empty for a transfer.")
        .def("__repr__", [](Own own) {
            const std::string kernel{own.value->event.kernel()};
            return "<clframe.Event of " + (kernel.empty() ? "a transfer" : kernel) + '>';
        });
}

void open_stream(StreamObject* own, const ContextHint& context, Truth timings,
                 std::string_view shape, nb::handle given) {
    const Target target{nb::none(), context};
    const StreamOptions options{timings, parse_shape(shape)};
    std::uintptr_t handle = 0;
    const bool adopts = !given.is_none();
    if (adopts) {
        check_launches_through_cuda(*target.context);
        if (!nb::try_cast(nb::getattr(given, "cuda_stream", nb::getattr(given, "ptr", given)),
                          handle)) {
            refuse_type("cuda must be a stream of PyTorch or CuPy, or its handle, not {!r}", given);
        }
    }
    const StreamPtr stream = make_held([&] {
        return adopts ? cuda::adopt(*target.context, std::bit_cast<CUstream_st*>(handle), options)
                      : Stream{*target.context, options};
    });
    new (own) StreamObject{owned_by(given, stream), target.context_object};
}

void bind_streams(nb::module_& module) {
    using Own = const StreamObject&;
    local_class<StreamObject>(
        module, "Stream",
        "An in-order queue of work. Calls on it whose operands are all Frames return at once.\n\n"
        "`with` makes it the one that calls use, and waits for it at the end. With `cuda`, it "
        "enqueues on that stream of PyTorch's or CuPy's.")
        .def("__init__", open_stream, "context"_a = nb::none(), nb::kw_only{}, "timings"_a = true,
             "shape"_a = "automatic", "cuda"_a = nb::none())
        .def_prop_ro("context", [](Own own) { return ContextHint{own.context}; })
        .def(
            "wait", [](Own own, const EventObject& event) { own.value->wait(event.value->event); },
            Waits{}, "event"_a, "Makes later work on this stream wait for the event.")
        .def(
            "finish", [](Own own) { own.value->finish(); }, Waits{},
            "Blocks until everything enqueued so far is done.")
        .def("__enter__",
             [](nb::handle_t<StreamObject> own) {
                 return nb::typed<nb::object, StreamObject>{enter(own)};
             })
        .def("__exit__",
             [](Own own, const nb::args&) {
                 leave();
                 const Unlocked unlocked;
                 own.value->finish();
             })
        .def("__repr__", [](Own own) {
            return nb::str{"<clframe.Stream on {.device.name}, in the {} shape>"}.format(
                own.context, to_string(own.value->shape()));
        });
}

} // namespace

StreamObject::StreamObject(std::shared_ptr<Stream> own, nb::object its_context)
    : value{std::move(own)}, context{std::move(its_context)} {
    std::erase_if(all_streams, [](const auto& known) { return known.expired(); });
    all_streams.push_back(value);
}

Target::Target(nb::handle given_stream, nb::handle given_context, nb::handle of_frames) {
    context_object = given_stream.is_none() && given_context.is_none() ? usual_target(of_frames)
                                                                       : nb::borrow(given_context);
    if (!given_stream.is_none() ||
        (given_context.is_none() && nb::isinstance<StreamObject>(context_object))) {
        const auto& own = instance_of<StreamObject>(
            given_stream.is_none() ? context_object : given_stream, "stream", "Stream");
        stream = own.value;
        context_object = nb::object{own.context};
    }
    context = instance_of<ContextObject>(context_object, "context", "Context").value.get();
}

void bind_runtime(nb::module_& module) {
    bind_contexts(module);
    bind_events(module);
    bind_streams(module);
    module.def("release_finished", release_finished);
    nb::module_::import_("atexit").attr("register")(nb::cpp_function(finish_all));
}

} // namespace clframe::python
