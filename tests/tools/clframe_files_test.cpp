// Files as other programs write them, and runs that end badly.

#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

#include <clframe/clframe.hpp>

#include <clocale>
#include <locale>

namespace {

using namespace clframe;
using namespace test;

struct DecimalComma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\1"; }
};

} // namespace

TEST_CASE("files: y4m as FFmpeg, VapourSynth and GStreamer write it") {
    using enum Format;
    const auto [tags, format] = GENERATE(table<std::string, Format>({
        {"W7 H5 F25:1 Ip A1:1 C420jpeg XYSCSS=420JPEG XCOLORRANGE=LIMITED", yuv420p},
        {"W7 H5 F25:1 Ip A1:1 C420p9 XYSCSS=420P9", yuv420p9le},
        {"W7 H5 F25:1 Ip A1:1 Cmono12 XCOLORRANGE=FULL", gray12le},
        {"C444p14 W7 H5 F24000:1001 Ip A0:0 XLENGTH=2", yuv444p14le},
        {"Cmono16 W7 H5 F0:0 Ip A0:0 XLENGTH=2", gray16le},
        {"C420 W7 H5 Ip F30:1 A1:1", yuv420p},
        {"H5  W7 Z9 X" + std::string(100'000, 'x'), yuv420p},
    }));
    const Picture frame = Picture{{format, 7, 5}, Pattern::noise, 1}.cleaned();
    const Sandbox sandbox;
    sandbox.write("in.Y4M", "YUV4MPEG2 " + tags + "\nFRAME\n" + as_text(frame) + "FRAME Ip Xa=1\n" +
                                as_text(frame));
    sandbox.must_run("clframe flip in.Y4M half.y4m; clframe flip half.y4m out.raw");
    CHECK(sandbox.read("out.raw") == as_text(frame) + as_text(frame));
}

TEST_CASE("files: the padding that GStreamer 1.22 leaves in y4m is skipped") {
    const auto [tags, stored, frame] = GENERATE(table<std::string, std::string, std::string>({
        {"C420 W3 H1", "abc.....de..fg..", "abcdefg"},
        {"C422 W6 H1", "abcdef..ghi.jkl.", "abcdefghijkl"},
        {"C444 W3 H1", "abc.def.ghi.", "abcdefghi"},
    }));
    const Sandbox sandbox;
    const std::string header = "YUV4MPEG2 " + tags + " Ip F30:1 A1:1\nFRAME\n";
    const auto check = [&](const std::string& body, const std::string& expected) {
        sandbox.write("in.y4m", header + body);
        sandbox.must_run("clframe flip in.y4m file.raw; cat in.y4m | clframe flip - pipe.raw");
        CHECK(sandbox.read("file.raw") == expected);
        CHECK(sandbox.read("pipe.raw") == expected);
    };
    check(stored, frame);
    check(stored + "FRAME\n" + stored, frame + frame);
    check(frame + "FRAME\n" + frame, frame + frame);
}

TEST_CASE("files: FFmpeg reads back what it wrote, at every depth and an odd size") {
    const Sandbox sandbox;
    if (sandbox.run("command -v ffmpeg").status != 0) {
        report_skip("ffmpeg is not installed");
        return;
    }
    // FFmpeg 5 cuts the last chroma byte of an odd row of 16-bit samples, so those widths are even.
    CHECK(sandbox.must_run(R"(
for job in yuv420p:33 yuv422p:33 gray:33 gray9le:33 yuv420p10le:34 yuv422p14le:34 yuv444p16le:33; do
    ffmpeg -v error -f lavfi -i testsrc=${job#*:}x17 -frames 2 -pix_fmt ${job%:*} -strict -1 -y in.y4m
    clframe invert in.y4m - | clframe invert - out.y4m
    cmp <(ffmpeg -v error -i in.y4m -f rawvideo -) <(ffmpeg -v error -i out.y4m -f rawvideo -)
    printf .
done)") == ".......");
}

TEST_CASE("files: the contents count for more than the name") {
    const Sandbox sandbox;
    const std::string name = GENERATE("no extension é", "in.yuv", "in.JPG", "in.ppm");
    sandbox.write(name, "YUV4MPEG2 W2 H1 Cmono\nFRAME\n\x01\x02");
    sandbox.must_run("clframe flip '" + name + "' out.raw --axis horizontal");
    CHECK(sandbox.read("out.raw") == "\x02\x01");
    sandbox.write(name, "P5 2 1 255\n\x03\x04");
    sandbox.must_run("clframe flip '" + name + "' out.raw --axis horizontal");
    CHECK(sandbox.read("out.raw") == "\x04\x03");
}

TEST_CASE("files: the tool's numbers are the same in a decimal-comma locale") {
    const Sandbox sandbox;
    if (sandbox.run("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8").status != 0) {
        report_skip("there is no source for a German locale");
        return;
    }
    sandbox.write("in.pgm", "P5 1 1 255\n\x0A");
    CHECK(sandbox.must_run(R"(export LOCPATH=$PWD LC_ALL=de_DE.UTF-8
/usr/bin/printf '%.1f ' 2
clframe transform in.pgm out.raw --expr 'a * gain + 1.5' --param gain=6.35 --report r.json
cat out.raw
grep -Eq '"wall_ms": [0-9]+\.[0-9]+' r.json)") == "2,0 A");
}

TEST_CASE("files: the library's programs and messages are the same in any locale") {
    const std::locale before = std::locale::global({std::locale::classic(), new DecimalComma});
    const Picture source = Picture::flat({Format::gray, 100, 100}, {77});
    const Context fresh{context().device()};
    const std::string message =
        message_of<Error>([&] { (void)fill(fresh, source.desc(), Color::codes(1000.5)); });
    const Result result = resize(fresh, source.view(), source.desc().resized(30, 30));
    std::locale::global(before);
    check_contains(message, "1000.5");
    CHECK(std::ranges::count(result.picture.bytes(), std::byte{77}) == 900);
}

TEST_CASE("files: an interrupted run leaves the old output, and nothing else") {
    const Sandbox sandbox;
    sandbox.write("out.raw", "precious");
    // Job control keeps the shell from making its child ignore SIGINT. The pipe holds less than is
    // written, so the tool is well under way when the signal comes.
    const Outcome outcome = sandbox.run(std::string{R"(set -m; mkfifo in
clframe invert in out.raw --in-format gray --in-size 256x256 &
exec 3> in; head -c 1000000 /dev/zero >&3
kill -)"} + GENERATE("INT", "TERM", "HUP", "KILL") +
                                        " $!; wait $!");
    CHECK(outcome.status > 128);
    CHECK(sandbox.read("out.raw") == "precious");
    CHECK(sandbox.list() == std::vector<std::string>{"in", "out.raw"});
}

TEST_CASE("files: a disk that fills up leaves the old output, even if that is the input") {
    const Sandbox sandbox;
    sandbox.write("clip.raw", "precious");
    sandbox.check_fails("ulimit -f 8000; clframe scale clip.raw clip.raw --in-format gray "
                        "--in-size 2x2 --size 2500x2500",
                        1, "cannot write clip.raw");
    CHECK(sandbox.read("clip.raw") == "precious");
}
