// Resizes an NV12 frame, and prints how long the device took.

#include <clframe/clframe.hpp>

#include <chrono>
#include <iostream>

int main() try {
    using namespace clframe;
    const Context context;
    const Stream stream{context};
    const Frame source{context, {.format = Format::nv12, .width = 3840, .height = 2160}};
    const Frame destination{context, source.desc().resized(1280, 720)};
    const auto shrink = [&](const Frame& from, const Frame& to) {
        return resize(stream, from, to, {.filter = Filter::lanczos});
    };

    // Compiling happens here, so that it is no part of the first frame's time.
    prepare(stream, source.desc(), destination.desc(), shrink);
    fill(stream, source, Color::rgb(1, 0, 0));
    const Event done = shrink(source, destination);

    const HostFrame result{destination.desc()};
    download(stream, destination, result);

    std::cout << to_string(source.desc()) << " to " << to_string(result.desc()) << " on "
              << context.device().name << '\n';
    if (const auto timing = done.timing()) {
        const std::chrono::duration<double, std::milli> taken = timing->duration();
        std::cout << done.kernel() << " took " << taken.count() << " ms\n";
    }
    const auto* luma = static_cast<const unsigned char*>(result.view().planes[0].data);
    const auto* chroma = static_cast<const unsigned char*>(result.view().planes[1].data);
    std::cout << "luma " << +luma[0] << ", chroma " << +chroma[0] << ' ' << +chroma[1] << '\n';
} catch (const clframe::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
