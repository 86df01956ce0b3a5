// Objects that are destroyed after main() has returned, with work still on the stream.

#include <clframe/clframe.hpp>

namespace {

std::optional<clframe::Context> context;
std::optional<clframe::Stream> stream;
std::optional<clframe::Frame> source;
clframe::Event last;

} // namespace

void use_statics() {
    const clframe::FrameDesc desc{clframe::Format::nv12, 1920, 1080};
    stream.emplace(context.emplace());
    source.emplace(*context, desc);
    static const clframe::Frame destination{*context, desc.resized(1280, 720)};
    static const auto pinned = clframe::HostFrame::pinned(*context, destination.desc());
    // PoCL compiles at a kernel's first launch, and its compiler does not outlive main().
    scale(*stream, *source, destination).wait();
    for (int call = 0; call < 20; ++call) {
        scale(*stream, *source, destination);
        last = download(*stream, destination, pinned);
    }
}
