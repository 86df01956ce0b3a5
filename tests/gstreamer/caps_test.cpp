#include "harness.hpp"

using namespace test;

namespace {

const std::string wide = "format=NV12,width=96,height=54,colorimetry=bt709";
const std::string hdr = "format=P010_10LE,width=96,height=54,colorimetry=bt2100-pq,"
                        "content-light-level=(string)\"1200:400\"";

std::string negotiated(const std::string& input, const std::string& output,
                       std::initializer_list<const char*> fields) {
    return Harness{raw(input), raw(output)}.output(fields);
}

} // namespace

TEST_CASE("gstreamer: the picture keeps its shape on screen", "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    const auto size = [](const std::string& input, const std::string& output) {
        return negotiated(input, output, {"width", "height", "pixel-aspect-ratio"});
    };
    CHECK(size(wide, "width=64") == "64 36 1/1");
    CHECK(size(wide, "height=108") == "192 108 1/1");
    CHECK(size(wide, "height=30") == "54 30 1/1");
    CHECK(size(wide, "width=[1,32],height=[1,32]") == "32 18 1/1");
    CHECK(size(wide, "width={16,80},height={46,200}") == "80 46 1/1");
    CHECK(size(wide, "width=64,height=64") == "64 64 16/9");
    CHECK(size(wide, "width=64,height=64,pixel-aspect-ratio=1/1") == "64 64 1/1");
    CHECK(size("format=NV12,width=37,height=21", "format=RGB") == "37 21 1/1");
    const std::string anamorphic = "format=NV12,width=72,height=54,pixel-aspect-ratio=4/3";
    CHECK(size(anamorphic, "pixel-aspect-ratio=1/1") == "96 54 1/1");
    CHECK(size(anamorphic, "width=36") == "36 28 4/3");
}

TEST_CASE("gstreamer: the format that loses least is chosen", "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    const auto format = [](const std::string& input, const std::string& output) {
        return negotiated("width=96,height=54,format=" + input, "width=32," + output, {"format"});
    };
    CHECK(format("NV12", "format={I420,NV12}") == "NV12");
    CHECK(format("NV12", "format={GRAY8,RGBA,Y444,P010_10LE,I420}") == "I420");
    CHECK(format("NV12", "format={GRAY8,RGBA,RGB}") == "RGB");
    CHECK(format("P010_10LE", "format={NV12,I420_12LE,I420_10LE}") == "I420_10LE");
    CHECK(format("RGBA", "format={RGB,AYUV}") == "AYUV");
    CHECK(format("RGB", "format=NV12; video/x-raw,width=32,format=BGR") == "BGR");
    CHECK(format("Y444", "colorimetry=sRGB,format={Y444,BGRx}") == "BGRx");
    CHECK(format("NV12", "colorimetry=bt2100-hlg,format={NV12,P010_10LE}") == "P010_10LE");
}

TEST_CASE("gstreamer: the output's caps name its colours", "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    const auto color = [](const std::string& input, const std::string& output) {
        return negotiated(input, "width=32," + output,
                          {"colorimetry", "chroma-site", "content-light-level"});
    };
    CHECK(color(wide, "format=I420") == "bt709 mpeg2 -");
    CHECK(color(wide + ",chroma-site=jpeg", "format=I420") == "bt709 jpeg -");
    CHECK(color(wide, "colorimetry={bt2020,bt601,bt709}") == "bt709 mpeg2 -");
    CHECK(color("format=NV12,width=96,height=54", "format=I420") == "bt601 jpeg -");
    // Its numbers say limited range, BT.601's matrix, and sRGB's light.
    CHECK(color("format=RGB,width=96,height=54", "format=I420") == "2:4:7:1 mpeg2 -");

    CHECK(color(hdr, "format=I420_10LE") == "bt2100-pq mpeg2 1200:400");
    CHECK(color(hdr, "colorimetry={bt709,bt2100-pq}") == "bt2100-pq mpeg2 1200:400");
    CHECK(color(hdr, "content-light-level=(string)\"600:200\"") == "bt2100-pq mpeg2 600:200");
    CHECK(color(hdr, "colorimetry=bt2100-hlg") == "bt2100-hlg mpeg2 -");
    CHECK(color(hdr, "format=NV12") == "bt709 mpeg2 -");
    CHECK(color(hdr, "format=NV12,colorimetry={bt2020,bt601,bt709}") == "bt709 mpeg2 -");
    CHECK(color(hdr, "format=BGRx") == "sRGB - -");
}

TEST_CASE("gstreamer: other fields stay as they are", "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    CHECK(negotiated(
              wide + ",framerate=25/1,interlace-mode=interleaved,field-order=bottom-field-first",
              "width=32", {"framerate", "interlace-mode", "field-order"}) ==
          "25/1 interleaved bottom-field-first");
    CHECK(negotiated(wide, "width=32,interlace-mode={interleaved,progressive}",
                     {"interlace-mode"}) == "progressive");
}

TEST_CASE("gstreamer: buffers that need no change pass through", "[gstreamer]") {
    start_gstreamer();
    const auto [input, output] = GENERATE(table<std::string, std::string>(
        {{raw(hdr), raw("")},
         {raw(wide), raw("pixel-aspect-ratio=1/1,format={I420,NV12}")},
         {raw("format=RGB,width=8,height=8,colorimetry=1:1:5:1"), raw("colorimetry=sRGB")},
         {raw("format=RGB16,width=8,height=8"), raw("")},
         {"video/x-raw(memory:GLMemory),format=RGBA,width=8,height=8", "ANY"}}));
    CAPTURE(input, output);
    const BufferRef buffer = owned(gst_buffer_new());
    CHECK(Harness{input, output}.process(buffer) == buffer);
}
