#include "cli/pipeline.hpp"

namespace cli {
namespace {

using namespace clframe;

/// The host's side of one frame in flight.
struct Slot {
    HostFrame input;
    HostFrame output;
    Event uploaded{};
    std::vector<Event> computed{};
    Event downloaded{};
};

void add(Total& total, const Event& event) {
    const std::optional<Timing> timing = event.timing();
    total = total && timing ? Total{*total + timing->duration()} : std::nullopt;
}

} // namespace

Totals run_pipeline(const Pipeline& pipeline, Reader& reader, Writer& writer) {
    const Context& context = pipeline.stream.context();
    const Frame source{context, pipeline.source};
    const Frame destination{context, pipeline.destination};
    const auto make_slot = [&] {
        return Slot{HostFrame::pinned(context, pipeline.source),
                    HostFrame::pinned(context, pipeline.destination)};
    };
    const auto start = [&](Slot& slot) {
        if (!reader.read(slot.input.bytes())) {
            return false;
        }
        slot.uploaded = upload(pipeline.stream, slot.input, source);
        slot.computed = pipeline.operation(source, destination);
        slot.downloaded = download(pipeline.stream, destination, slot.output);
        return true;
    };

    Totals totals;
    const auto finish = [&](const Slot& slot) {
        add(totals.upload, slot.uploaded);
        for (const Event& call : slot.computed) {
            add(totals.kernels, call);
        }
        add(totals.download, slot.downloaded);
        totals.kernel = slot.computed.back().kernel();
        writer.write(slot.output.bytes());
        pipeline.on_progress(++totals.frames);
    };

    Slot current = make_slot();
    Slot next = make_slot();
    for (bool running = start(current); running; std::swap(current, next)) {
        try {
            running = start(next);
        } catch (...) {
            // A pipe still gets every frame before a damaged one.
            finish(current);
            throw;
        }
        finish(current);
    }
    return totals;
}

} // namespace cli
