// Files as other programs write them, and runs that end badly.

#include "support/harness.hpp"
#include "tools/clframe_support.hpp"

#include <clframe/clframe.hpp>

#include <clocale>
#include <locale>

namespace {

using namespace clframe;
using namespace test;

struct DecimalComma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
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
    if (lacks_ffmpeg()) {
        return;
    }
    const Sandbox sandbox;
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
    const std::string name = GENERATE("no extension é", "in.yuv", "in.JPG", "in.ppm", "in.webp");
    sandbox.write(name, "YUV4MPEG2 W2 H1 Cmono\nFRAME\n\x01\x02");
    sandbox.must_run("clframe flip '" + name + "' out.raw --axis horizontal");
    CHECK(sandbox.read("out.raw") == "\x02\x01");
    sandbox.write(name, "P5 2 1 255\n\x03\x04");
    sandbox.must_run("clframe flip '" + name + "' out.raw --axis horizontal");
    CHECK(sandbox.read("out.raw") == "\x04\x03");
}

TEST_CASE("files: a pipe or a side input with no extension goes by its contents too") {
    const Sandbox sandbox;
    sandbox.write("b", "P5 2 1 255\n\x03\x04");
    CHECK(sandbox.must_run("clframe transform <(cat b) /dev/stdout --with b --mask <(cat b) "
                           "--expr a+b") == "\x06\x08");
}

TEST_CASE("files: a type that clframe lacks is never taken for raw frames") {
    using namespace std::string_literals;
    const Sandbox sandbox;
    sandbox.write("in.pgm", "P5 2 1 255\nab");
    for (const char* name : {"o.webp", "o.TIFF", "o.bmp", "o.gif", "o.avif", "o.heic"}) {
        sandbox.check_fails("clframe flip in.pgm "s + name, 2, "ffmpeg -i out.png "s + name);
    }
    for (const char* name : {"o.ts", "o.h264", "'my clip.mp4'"}) {
        sandbox.check_fails("clframe flip in.pgm "s + name, 2, "-f yuv4mpegpipe -i - "s + name);
    }
    sandbox.check_fails("clframe flip in.pgm o.y4m.gz", 2, "does not write gzip");
    sandbox.check_fails("clframe flip in.pgm o.pbm", 2, "write a .pgm");
    sandbox.check_fails("clframe tensor in.pgm o.tiff", 2, "a .npy file");

    for (const char* name : {"a.jpg", "a.webp", "a"}) {
        sandbox.write(name, "RIFF\x04\0\0\0WEBP"s);
    }
    sandbox.check_fails("clframe flip a.jpg o", 1, "it is WebP");
    sandbox.check_fails("clframe flip - o < a", 1, "ffmpeg -i - -c:v png");
    sandbox.check_fails("clframe flip a o", 2, "it is WebP");
    sandbox.check_fails("clframe flip a.webp o --in-format gray --in-size 2x1", 2, "it is WebP");
    sandbox.check_fails("clframe transform in.pgm o --with a --expr b", 2, "it is WebP");
    sandbox.check_fails("clframe flip absent.mp4 o", 2, "ffmpeg -i absent.mp4 -f yuv4mpegpipe");
}

TEST_CASE("files: only a descriptor's own name is taken for a descriptor") {
    const Sandbox sandbox;
    const std::string picture = "P5\n2 1\n255\nab";
    sandbox.write("in.pgm", picture);
    sandbox.write("o.pgm", "the old contents");
    sandbox.must_run("clframe flip in.pgm /proc/self/cwd/o.pgm");
    CHECK(sandbox.read("o.pgm") == picture);
    sandbox.must_run("clframe flip in.pgm /dev/fd/7/o.pgm 7< .");
    CHECK(sandbox.read("o.pgm") == picture);
    CHECK(
        sandbox.must_run("ln -s /dev/stdout link.pgm; echo first; clframe flip in.pgm link.pgm") ==
        "first\n" + picture);
}

TEST_CASE("files: a descriptor that the caller did not open is an error") {
    const Sandbox sandbox;
    sandbox.write("in.pgm", "P5 2 1 255\nab");
    const auto check = [&](const std::string& arguments, const std::string& name) {
        sandbox.check_fails("clframe flip " + arguments, 1, name + ": Bad file descriptor");
    };
    check("in.pgm o.y4m --report - >&-", "cannot write standard output");
    check("in.pgm /dev/stdout >&-", "cannot write /dev/stdout");
    check("in.pgm /dev/fd/3 3>&-", "cannot write /dev/fd/3");
    check("- o.y4m <&-", "standard input");
    sandbox.check_fails("clframe flip in.pgm - --report /dev/stdout", 2, "is also the input or");
    sandbox.must_run("clframe flip in.pgm o --timings <&- 2>&-");
    CHECK(sandbox.read("o") == "ab");
    CHECK(sandbox.read("in.pgm") == "P5 2 1 255\nab");
}

TEST_CASE("files: a hard link to a replaced file keeps the old contents") {
    const Sandbox sandbox;
    sandbox.write("in.pgm", "P5 2 1 255\nab");
    CHECK(sandbox.must_run("printf old > o; ln o other; clframe flip in.pgm o; cat o other") ==
          "abold");
}

TEST_CASE("files: an output keeps its owner") {
    const Sandbox sandbox;
    sandbox.write("in.pgm", "P5 2 1 255\nab");
    sandbox.write("o", "the old contents");
    const std::string unprivileged = "setpriv --bounding-set -chown,-dac_override,-fowner ";
    if (sandbox.run("chmod 666 o && chown 1234:2345 o && " + unprivileged + "true").status != 0) {
        report_skip("this needs root, and util-linux's setpriv");
        return;
    }
    const auto check = [&](const std::string& prefix) {
        sandbox.write("o", "the old contents");
        CHECK(sandbox.must_run(prefix + "clframe flip in.pgm o; stat -c '%u:%g %a' o; cat o") ==
              "1234:2345 666\nab");
        CHECK(sandbox.list() == std::vector<std::string>{"in.pgm", "o"});
    };
    check("");
    check(unprivileged);
    check("chmod 555 .; " + unprivileged);
}

TEST_CASE("files: an output may be a mount point") {
    const Sandbox sandbox;
    sandbox.write("in.pgm", "P5 2 1 255\nab");
    sandbox.write("host", "the old contents");
    sandbox.write("o", "");
    const std::string mounted = "unshare -m sh -c 'mount --bind host o && ";
    if (sandbox.run(mounted + "true'").status != 0) {
        report_skip("this user cannot mount");
        return;
    }
    sandbox.must_run(mounted + "clframe flip in.pgm o'");
    CHECK(sandbox.read("host") == "ab");
    CHECK(sandbox.list() == std::vector<std::string>{"host", "in.pgm", "o"});
}

TEST_CASE("files: an ignored signal changes nothing, also after the driver has compiled") {
    const Sandbox sandbox;
    // The first frame's coming out shows that the tool is waiting for the second.
    CHECK(sandbox.must_run(R"(mkfifo in out; trap '' HUP TERM USR2
clframe invert in out --in-format gray --in-size 2x1 --no-cache &
exec 3> in 4< out; printf '\236\235' >&3; head -c 2 <&4
for signal in HUP TERM USR2 URG WINCH CHLD HUP; do kill -$signal $!; done
printf '\234\233' >&3; exec 3>&-; cat <&4; wait $!)") == "abcd");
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
    const Outcome outcome = sandbox.run(std::string{R"(set -m; ulimit -c 0; mkfifo in
clframe invert in out.raw --in-format gray --in-size 256x256 &
exec 3> in; head -c 1000000 /dev/zero >&3
kill -)"} + GENERATE("INT", "TERM", "HUP", "QUIT", "USR1", "KILL") +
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
