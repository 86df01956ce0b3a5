// Devices, contexts, the cache, streams, events, frames, kernels of one's own, and the pipeline.

#include "expect.hpp"

#include <future>

namespace frozen {
using namespace clframe;
using std::chrono::nanoseconds;

const FrameDesc four{Format::gray, 2, 2};

void devices() {
    const Device best = select_device();
    const std::vector<Device> all = list_devices();
    EXPECT(all.at(best.index).name == best.name && select_device(best.index).name == best.name);
    EXPECT(select_device(best.name).name == best.name && select_device(std::size_t(best.index)).usable);
    EXPECT(select_device(to_string(best.type)).type == best.type);
    EXPECT_THROWS(DeviceNotFound, select_device("no such device"));

    std::size_t listed = 0;
    for (const Platform& p : list_platforms()) {
        listed += p.devices.size();
        const Platform by_position{p.name, p.vendor, p.version, p.profile, p.extensions, p.devices, p.error};
        const Platform by_name{.name = p.name, .vendor = p.vendor, .version = p.version, .profile = p.profile,
                               .extensions = p.extensions, .devices = p.devices, .error = p.error};
        EXPECT(by_position.name == by_name.name && by_position.vendor == by_name.vendor);
        EXPECT(by_position.version == by_name.version && by_position.profile == by_name.profile);
        EXPECT(by_position.error == by_name.error);
    }
    EXPECT(listed == all.size());

#define DEVICE_MEMBERS(X)                                                                               \
    X(index) X(name) X(type) X(vendor) X(version) X(driver_version) X(platform_name) X(platform_version) \
    X(usable) X(shares_host_memory) X(compute_units) X(global_memory_bytes) X(local_memory_bytes)       \
    X(max_allocation_bytes) X(max_work_group_size) X(max_work_item_sizes) X(timer_resolution_ns)        \
    X(opencl_c_version) X(max_clock_mhz) X(address_bits) X(global_cache_bytes) X(constant_memory_bytes) \
    X(preferred_vector_widths) X(native_vector_widths) X(image_support) X(max_image_size) X(fp16)       \
    X(fp64) X(exact_division) X(extensions) X(handle)
#define BY_POSITION(member) best.member,
#define BY_NAME(member) .member = best.member,
#define SAME(member) EXPECT(by_position.member == best.member && by_name.member == best.member);
    const Device by_position{DEVICE_MEMBERS(BY_POSITION)};
    const Device by_name{DEVICE_MEMBERS(BY_NAME)};
    DEVICE_MEMBERS(SAME)
    EXPECT(best.compute_units > 0 && best.max_allocation_bytes > 0 && best.max_work_item_sizes.size() >= 3);
}

void contexts() {
    const Context first;
    const Device& device = first.device();
    const ContextOptions no_disk{.kernel_dir = {}, .cache_dir = "unused", .disk_cache = false, .cache_limit_bytes = 1};
    for (const Context& other : {Context{no_disk}, Context{device}, Context{device, no_disk}, Context{device.index},
                                 Context{device.index, no_disk}, Context{device.name}, Context{"", no_disk}}) {
        EXPECT(other.device().name == device.name && other != first);
    }
    Context copied{device};
    copied = first;
    EXPECT(copied == first);

    for (const Counters& made : {Counters{1, 2, nanoseconds{3}, 4, 5},
                                 Counters{.programs_built = 1, .programs_loaded = 2, .build_time = nanoseconds{3},
                                          .launches = 4, .allocations = 5}}) {
        EXPECT(made.programs_built == 1 && made.programs_loaded == 2 && made.build_time.count() == 3);
        EXPECT(made.launches == 4 && made.allocations == 5);
    }
    for (const CacheContents& made : {CacheContents{"d", 1, 2}, CacheContents{.directory = "d", .entries = 1, .bytes = 2}}) {
        EXPECT(made.directory == "d" && made.entries == 1 && made.bytes == 2);
    }
    EXPECT(inspect_cache(no_disk).directory.empty() && !inspect_cache().directory.empty());
    static_assert(std::is_same_v<decltype(clear_cache()), CacheContents>);

    const Context without_kernels{{.kernel_dir = "no such directory"}};
    EXPECT_THROWS(BuildError, fill(without_kernels, four));
}

void own_kernels(const std::filesystem::path& folder) {
    const ContextOptions options{"", "cache", true, std::uint64_t{1} << 30};
    clear_cache(options);
    const Context context{options};
    const Stream stream{context};
    const Kernel add{context, folder / "own.cl", "add"};
    const Counters built = context.counters();
    EXPECT(built.programs_built == 1 && built.programs_loaded == 0 && built.build_time.count() > 0);

    struct Gains {
        int x, y;
    };
    const Frame frame = frame_holding(stream, {Format::nv12, 2, 2}, {1, 2, 3, 4, 5, 6});
    const Event done = launch(stream, add, {{2, 2, 1}}, {frame, 10, Gains{1, 2}});
    EXPECT(done.kernel() == "add" && samples_in(stream, frame) == Bytes{11, 13, 15, 17, 5, 0});
    const std::vector<KernelArgument> arguments{KernelArgument{frame}, KernelArgument{1}, std::array{0, 0}};
    launch(stream, add, {.items = {2, 1, 1}, .group = std::array<std::size_t, 3>{2, 1, 1}}, arguments);
    launch(stream, Kernel{add}, LaunchSize{{1, 1, 1}, {{1, 1, 1}}}, arguments);
    EXPECT(samples_in(stream, frame) == Bytes{13, 14, 15, 17, 5, 0});
    EXPECT(context.counters().launches == 3 && context.counters().allocations >= 1);
    EXPECT_THROWS(InvalidArgument, launch(stream, add, {}, {frame}));
    EXPECT_THROWS(InvalidArgument, Kernel{context, folder / "own.cl", "absent"});
    EXPECT_THROWS(BuildError, Kernel{context, folder / "absent.cl", "add"});

    const CacheContents contents = inspect_cache(options);
    EXPECT(contents.entries == 1 && contents.bytes > 0 && contents.directory.filename() == "cache");
    const Context second{options};
    const Kernel loaded{second, folder / "own.cl", "add", {}};
    EXPECT(second.counters().programs_loaded == 1 && second.counters().programs_built == 0);
    EXPECT(clear_cache(options).entries == 1 && inspect_cache(options).entries == 0);

    const KernelOptions by_position{{{"CHROMA", "9"}}};
    EXPECT(by_position.defines == KernelOptions{.defines = {{"CHROMA", "9"}}}.defines);
    launch(stream, Kernel{context, folder / "own.cl", "add", by_position}, {}, arguments);
    EXPECT(samples_in(stream, frame).back() == 9);
}

void streams_and_events(const Context& context) {
    const Stream timed{context};
    Stream untimed{context, {.timings = false, .shape = Shape::general}};
    EXPECT(timed.context() == context && timed.shape() != Shape::automatic && untimed.shape() == Shape::general);
    EXPECT(Stream{context, {true, Shape::gpu}}.shape() == Shape::gpu);

    const Frame frame{context, four};
    const Event sent = upload(timed, host_holding(four, {1, 2, 3, 4}), frame);
    std::promise<bool> ended;
    sent.on_complete([&](bool succeeded) { ended.set_value(succeeded); });
    untimed.wait(sent);
    const HostFrame pinned = HostFrame::pinned(context, four);
    const Event fetched = download(untimed, frame, pinned);
    fetched.wait();
    EXPECT(fetched.ready() && !fetched.timing() && fetched.kernel().empty() && ended.get_future().get());
    EXPECT(pinned.view().pinned && samples_in(pinned) == Bytes{1, 2, 3, 4});
    const std::optional<Timing> timing = sent.timing();
    EXPECT(!timing || timing->duration() == timing->ended - timing->started);
    untimed = timed;
    untimed.finish();
    EXPECT(Event{}.ready() && !Event{}.timing());

    for (const Timing& made : {Timing{nanoseconds{1}, nanoseconds{2}, nanoseconds{3}, nanoseconds{7}},
                               Timing{.queued = nanoseconds{1}, .submitted = nanoseconds{2},
                                      .started = nanoseconds{3}, .ended = nanoseconds{7}}}) {
        EXPECT(made.queued.count() == 1 && made.submitted.count() == 2 && made.duration().count() == 4);
    }
}

void frames(const Context& context) {
    const Stream stream{context};
    Frame frame = frame_holding(stream, {Format::nv12, 2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
    EXPECT(frame.context() == context && frame.desc().count == 2 && frame.layout(1).pitch_bytes >= 2);
    EXPECT(samples_in(stream, frame[1]) == Bytes{7, 8, 9, 10, 11, 12});
    EXPECT(samples_in(stream, frame.pictures(0, 2).plane(1)) == Bytes{5, 6, 11, 12});
    EXPECT(samples_in(stream, frame.plane(0).crop({1, 0, 1, 2})) == Bytes{2, 4, 8, 10});
    EXPECT_THROWS(InvalidArgument, frame.crop({0, 0, 4, 4}));

    std::uint8_t memory[]{1, 2, 0, 3, 4, 0};
    frame = Frame::borrow(context, {four, {{{memory, 3}}}});
    {
        const Mapping mapping{stream, frame};
        EXPECT(mapping.view().planes[0].data == memory);
        memory[0] = 9;
    }
    EXPECT(samples_in(stream, frame) == Bytes{9, 2, 3, 4});

    upload(stream, ConstHostView{four, {{{memory + 3, -3}}}}, frame = Frame{context, four});
    EXPECT(samples_in(stream, frame) == Bytes{3, 4, 9, 2});
}

void preparing(const Context& context) {
    const Stream stream{context};
    const auto call = [&](const Frame& from, const Frame& to) { return invert(stream, from, to); };
    prepare(stream, four, four, call);
    prepare(stream, {Format::gray, 2, 2}, {.format = Format::gray, .width = 2, .height = 2}, call);
    const Counters before = context.counters();
    call(Frame{context, four}, Frame{context, four}).wait();
    EXPECT(context.counters().programs_built == before.programs_built);
    EXPECT(context.counters().programs_loaded == before.programs_loaded);
}

void pipelines(const Context& context) {
    const Pipeline::Work work = [](const PipelineFrame& f) {
        const PipelineFrame by_position{f.number, f.device, f.stream, f.source, f.destination};
        const PipelineFrame by_name{.number = f.number, .device = f.device, .stream = f.stream,
                                    .source = f.source, .destination = f.destination};
        if (by_position.number == 2 && by_name.device == 0) {
            throw std::range_error{"the third frame"};
        }
        invert(by_name.stream, by_position.source, by_name.destination);
    };
    Bytes delivered;
    const Pipeline::Deliver deliver = [&](const PipelineOutput& out) {
        const PipelineOutput by_position{out.number, out.picture, out.bytes, out.uploaded, out.downloaded};
        const PipelineOutput by_name{.number = out.number, .picture = out.picture, .bytes = out.bytes,
                                     .uploaded = out.uploaded, .downloaded = out.downloaded};
        EXPECT(by_position.number == delivered.size() && by_name.picture.desc == four);
        EXPECT(by_position.uploaded.ready() && by_name.downloaded.ready());
        delivered.push_back(std::to_integer<std::uint8_t>(by_position.bytes[0]));
    };
    const auto run = [&](Pipeline&& pipeline) {
        delivered.clear();
        pipeline.input().bytes()[0] = std::byte{5};
        pipeline.submit();
        pipeline.submit(host_holding(four, {6, 0, 0, 0}));
        pipeline.finish();
        EXPECT(delivered == Bytes{250, 249});
        EXPECT_THROWS(FrameError, (pipeline.submit(host_holding(four, {7, 0, 0, 0})), pipeline.finish()));
    };
    const std::vector contexts{context, context};
    run(Pipeline{context, four, four, work, deliver});
    run(Pipeline{context, four, four, work, deliver, {.depth = 1, .stream = {.timings = true}}});
    run(Pipeline{contexts, four, four, work, deliver});
    run(Pipeline{contexts, four, four, work, deliver, PipelineOptions{2, {false, Shape::automatic}}});
}

} // namespace frozen

int main(int /*argc*/, char** argv) {
    frozen::devices();
    frozen::contexts();
    frozen::own_kernels(argv[1]);
    const clframe::Context context;
    frozen::streams_and_events(context);
    frozen::frames(context);
    frozen::preparing(context);
    frozen::pipelines(context);
    return frozen::failures != 0;
}
