#include "support/catch.hpp"
#include "support/harness.hpp"

#ifdef CLFRAME_HAS_ZIMG
#include "bench/zimg_graph.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace {

test::Exact by_zimg(const test::Picture& source, const clframe::FrameDesc& to,
                    const clframe::ResizeOptions& options) {
    const clframe::HostFrame input{source.desc()};
    const clframe::HostFrame output{to};
    std::memcpy(input.bytes().data(), source.bytes().data(), source.bytes().size());
    bench::ZimgGraph{source.desc(), to, options}.run(input, output, 0);
    test::Picture theirs{to};
    std::memcpy(theirs.bytes().data(), output.bytes().data(), theirs.bytes().size());
    return theirs.values();
}

} // namespace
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

    CAPTURE(to_string(from), to_string(to), to_string(filter), to_string(siting));
    test::check_accuracy(test::run_everywhere(test::resizing(options), source, to),
                         by_zimg(source, to, options));
#else
    test::report_skip("zimg is not installed");
#endif
}

TEST_CASE("light: agrees with zimg") {
#ifdef CLFRAME_HAS_ZIMG
    using namespace clframe;
    using enum Transfer;
    // zimg maps no tones and clips no colours, so each pair here needs neither. It applies HLG's
    // gamma on luminance, as BT.2100 does, only where approximations are off.
    const auto [transfer, other] =
        GENERATE(std::pair{bt709, pq}, std::pair{srgb, bt709}, std::pair{gamma22, linear},
                 std::pair{bt709, hlg}, std::pair{hlg, pq});
    const FrameDesc from{.format = Format::yuv444p10le,
                         .width = 128,
                         .height = 16,
                         .transfer = transfer,
                         .primaries = is_hdr(transfer) ? Primaries::bt2020 : Primaries::bt709};
    FrameDesc to = from;
    to.matrix = Matrix::bt2020;
    to.transfer = other;
    to.primaries = Primaries::bt2020;
    test::Picture source{from, test::Pattern::noise, 1};
    for (std::size_t channel = 0; channel < source.channels(); ++channel) {
        std::vector<double> values = source.get(channel);
        const double share = channel == 0 ? 0.5 : 0.15;
        for (double& value : values) {
            value = std::round(512 + (value - 512) * share);
        }
        source.set(channel, values);
    }
    CAPTURE(to_string(transfer), to_string(other));
    const Stream stream{test::context(), {.shape = Shape::general}};
    const Frame result{test::context(), to};
    resize(stream, test::send(stream, source), result, {});
    test::check_accuracy(test::fetch(stream, result), by_zimg(source, to, {}));
#else
    test::report_skip("zimg is not installed");
#endif
}
