// Streams frames through two devices, and prints nothing if there are fewer. PoCL reads
// POCL_DEVICES once, so the test needs a process of its own.

#include <clframe/clframe.hpp>

#include <algorithm>
#include <iostream>

int main() try {
    using namespace clframe;
    std::vector<Context> contexts;
    for (const Device& device : list_devices()) {
        if (device.usable && contexts.size() < 2) {
            contexts.emplace_back(device);
        }
    }
    if (contexts.size() < 2) {
        return 0;
    }
    const FrameDesc desc{Format::gray, 64, 64};
    int in_order = 0;
    Pipeline pipeline{
        contexts, desc, desc,
        [](const PipelineFrame& frame) { invert(frame.stream, frame.source, frame.destination); },
        [&](const PipelineOutput& output) {
            in_order += ~output.bytes.back() == static_cast<std::byte>(in_order) ? 1 : 0;
        }};
    for (int number = 0; number < 40; ++number) {
        std::ranges::fill(pipeline.input().bytes(), static_cast<std::byte>(number));
        pipeline.submit();
    }
    pipeline.finish();
    std::cout << in_order << " frames in order; launches " << contexts[0].counters().launches << ' '
              << contexts[1].counters().launches << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
