#include "support/catch.hpp"
#include "support/harness.hpp"

#ifdef CLFRAME_HAS_ZIMG
#include "bench/zimg_graph.hpp"

#include <algorithm>
#include <cstring>
#endif

TEST_CASE("resize: agrees with zimg", "[pixels]") {
#ifdef CLFRAME_HAS_ZIMG
    using namespace clframe;
    const Format format = GENERATE(Format::yuv420p, Format::yuv422p10le, Format::yuv444p16le);
    const Filter filter = GENERATE(Filter::bilinear, Filter::bicubic, Filter::lanczos);
    const Siting siting = GENERATE(Siting::left, Siting::center, Siting::topleft);
    const int width = GENERATE(128, 640);
    const FrameDesc from{.format = format, .width = 384, .height = 40, .siting = siting};
    const FrameDesc to = from.resized(width, width / 8);
    const ResizeOptions options{.filter = filter, .edge = Edge::mirror};

    // zimg clips between its passes, so the noise keeps clear of both ends of the range.
    test::Picture source{from, test::Pattern::noise, 1};
    for (std::size_t channel = 0; channel < source.channels(); ++channel) {
        std::vector<double> values = source.get(channel);
        for (double& value : values) {
            value = value / 2 + source.spelling().highest() / 4;
        }
        source.set(channel, values);
    }
    const HostFrame input{from};
    const HostFrame output{to};
    std::memcpy(input.bytes().data(), source.bytes().data(), source.bytes().size());
    bench::ZimgGraph{from, to, options}.run(input, output, 0);
    test::Picture theirs{to};
    std::memcpy(theirs.bytes().data(), output.bytes().data(), theirs.bytes().size());

    CAPTURE(to_string(from), to_string(to), to_string(filter), to_string(siting));
    test::check_accuracy(test::run_everywhere(test::resizing(options), source, to),
                         {theirs.get(0), theirs.get(1), theirs.get(2)});
#else
    test::report_skip("zimg is not installed");
#endif
}
