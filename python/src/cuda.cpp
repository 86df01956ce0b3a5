#include "cuda.hpp"

#include <clframe/interop/cuda.hpp>

#include <deque>
#include <map>

namespace clframe::python {

namespace {

constinit const Imported current_stream{"clframe._cuda", "current_stream"};
constinit const Imported keep_releasing{"clframe._cuda", "keep_releasing"};

/// PyTorch has 32 for each priority.
constexpr std::size_t most_foreign_streams = 128;

/// Arrays that nothing refers to but work in flight.
struct Retired {
    Event done;
    std::uint64_t call; ///< The number of calls that had ended.
    StreamPtr stream;
    std::vector<std::shared_ptr<const void>> owners{};
};

/// The GIL guards these. They are never destroyed, since that would come after the interpreter's
/// end.
struct Process {
    std::map<const Stream*, std::deque<Retired>> retired;
    std::uint64_t calls = 0;
    bool has_releaser = false;
};

Process& process() {
    static auto* const own = new Process;
    return *own;
}

void release_ready() {
    // Releasing an array can run any Python code, so that comes after the loop.
    std::vector<Retired> finished;
    std::erase_if(process().retired, [](const auto& entry) { return entry.second.empty(); });
    for (auto& [stream, waiting] : process().retired) {
        try {
            for (; !waiting.empty() && waiting.front().done.ready(); waiting.pop_front()) {
                finished.push_back(std::move(waiting.front()));
            }
        } catch (const Error&) {
            // Work that has failed has ended too.
            std::ranges::move(std::exchange(waiting, {}), std::back_inserter(finished));
        }
    }
}

void retire(const StreamPtr& stream, const Arrays& arrays) {
    // The arrays of one call share an event.
    std::deque<Retired>& waiting = process().retired[stream.get()];
    if (waiting.empty() || waiting.back().call != process().calls) {
        waiting.push_back({stream->mark(), process().calls, stream});
    }
    for (const Memory& memory : arrays.memories) {
        waiting.back().owners.push_back(memory.owner);
    }
}

} // namespace

void check_launches_through_cuda(const Context& context) {
    if (context.launcher() != Launcher::cuda) {
        throw DeviceNotFound{
            "CUDA's memory needs a context that launches through CUDA, and the one on " +
            context.device().name + " launches through OpenCL"};
    }
}

StreamPtr owned_by(nb::handle owner, StreamPtr stream) {
    const auto both =
        std::make_shared<std::pair<nb::object, StreamPtr>>(nb::borrow(owner), std::move(stream));
    return {both, both->second.get()};
}

StreamPtr foreign_stream(const Target& target, CUstream_st* handle, nb::handle owner) {
    check_launches_through_cuda(*target.context);
    // DLPack and CUDA also call the legacy default stream 1.
    handle = reinterpret_cast<std::uintptr_t>(handle) == 1 ? nullptr : handle;
    auto& known = nb::cast<ContextObject&>(target.context_object).foreign_streams;
    const auto found =
        std::ranges::find(known, handle, [](const auto& entry) { return entry.first; });
    if (found != known.end()) {
        std::rotate(known.begin(), found, found + 1);
        return known.front().second;
    }
    StreamPtr stream = owned_by(
        owner, make_held([&] { return cuda::adopt(*target.context, handle, {.timings = false}); }));
    known.emplace(known.begin(), handle, stream);
    if (known.size() > most_foreign_streams) {
        const StreamPtr oldest = std::move(known.back().second);
        known.pop_back();
    }
    return stream;
}

CudaUses::~CudaUses() {
    const nb::error_scope pending;
    try {
        check_not_exiting();
        for (const StreamPtr& stream : streams_) {
            retire(stream, arrays_);
        }
        if (!streams_.empty() && !std::exchange(process().has_releaser, true)) {
            keep_releasing();
        }
    } catch (const std::exception&) {
        // The process is ending, or CUDA has failed.
    }
}

StreamPtr CudaUses::home(const Target& target) {
    const Memory& memory = arrays_.memories[0];
    void* handle = nullptr;
    nb::object owner = nb::none();
    is_followed_ = true;
    if (memory.exchange != nullptr) {
        if (memory.exchange->current_stream(dlpack::cuda, memory.cuda_device.value_or(0),
                                            &handle) != 0) {
            throw nb::python_error{};
        }
    } else if (const nb::object found = current_stream(memory.array, memory.cuda_device);
               !found.is_none()) {
        handle = std::bit_cast<void*>(nb::cast<std::uintptr_t>(found[0]));
        owner = found[1];
    } else {
        is_followed_ = false;
    }
    return foreign_stream(target, static_cast<CUstream_st*>(handle), owner);
}

const Frame& CudaUses::use(const Target& target, const FrameDesc& desc) {
    // Each export makes the legacy default stream wait for the array's work so far.
    for (const Memory& each :
         is_followed_ ? std::span<const Memory>{} : std::span{arrays_.memories}) {
        each.array.attr("__dlpack__")();
    }
    if (!frame_ || frame_->context() != *target.context) {
        const HostView pixels{desc, arrays_.pixels.value_or(HostView{}).planes};
        frame_ = held(new Frame{cuda::wrap(*target.context, cuda::Surface::of(pixels))});
    }
    add_once(streams_, target.stream);
    return *frame_;
}

CudaCall::CudaCall() {
    if (process().has_releaser && Unlocked::is_allowed()) {
        release_ready();
    }
}

CudaCall::~CudaCall() {
    ++process().calls;
}

bool release_finished() {
    check_not_exiting();
    release_ready();
    process().has_releaser = std::ranges::any_of(
        process().retired, [](const auto& entry) { return !entry.second.empty(); });
    return process().has_releaser;
}

} // namespace clframe::python
