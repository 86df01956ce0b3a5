// The clframe tool, run from a shell.

#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

using namespace clframe;
using namespace test;

namespace {

using Names = std::vector<std::string>;

std::string y4m(const std::string& tags, const Picture& frames,
                const std::string& marker = "FRAME") {
    const std::string bytes = as_text(frames);
    const std::size_t frame_bytes = frames.desc().with_count(1).packed_bytes();
    std::string file = "YUV4MPEG2 " + tags + '\n';
    for (std::size_t at = 0; at < bytes.size(); at += frame_bytes) {
        file += marker + '\n' + bytes.substr(at, frame_bytes);
    }
    return file;
}

Picture clip(Format format = Format::yuv420p, Siting siting = Siting::center) {
    return {{format, 47, 31, 3, Matrix::bt601, {}, siting}, Pattern::noise, 1};
}

class WithClip : public Sandbox {
public:
    WithClip() { write("in.y4m", y4m("W47 H31 F25:1 Ip A1:1", clip())); }
};

std::string header_after(const std::string& tags, const std::string& options) {
    const Sandbox sandbox;
    sandbox.write("in.y4m", "YUV4MPEG2 " + tags + '\n');
    return sandbox.must_run("clframe resize in.y4m - " + options).substr(10);
}

} // namespace

TEST_CASE("clframe: y4m through pipes gives the library's pixels") {
    const Sandbox sandbox;
    const Picture source = clip(Format::yuv420p, Siting::topleft);
    sandbox.write("in", y4m("C420paldv XUNKNOWN=1 H31 Ip W47 F30000:1001", source, "FRAME Xa=b"));
    const ResizeOptions options{Filter::lanczos, false, Edge::mirror, Rect{1, 3, 40, 20}};
    CHECK(sandbox.must_run(
              "cat in | clframe resize - - --size 21X-1 --crop 1,3,40,20 --filter LANCZOS "
              "--no-antialias --edge mirror") ==
          y4m("W21 H11 F30000:1001 Ip A0:0 C420paldv XUNKNOWN=1",
              check_resize(source, source.desc().resized(21, 11), options)));
}

TEST_CASE("clframe: raw frames, with a change of format") {
    const Sandbox sandbox;
    const Picture source = clip(Format::nv12, Siting::left);
    sandbox.write("the clip é.NV12", as_text(source));
    const std::string options = " --in-format NV12 --in-size 47x31 --size 30x20";
    const std::string rgb = as_text(run_everywhere(scaling(), source, {Format::rgb24, 30, 20, 3}));
    CHECK(sandbox.must_run("cat the* | clframe scale - - --format rgb24" + options) == rgb);
    CHECK(sandbox.must_run("clframe scale the* - --format rgb24 --in-matrix bt709" + options) !=
          rgb);

    sandbox.must_run("clframe scale the* OUT.Y4M" + options);
    const FrameDesc planar = source.desc().with_format(Format::yuv420p).resized(30, 20);
    CHECK(sandbox.read("OUT.Y4M") ==
          y4m("W30 H20 F25:1 Ip A0:0 C420mpeg2", run_everywhere(scaling(), source, planar)));
}

TEST_CASE("clframe: y4m keeps its tags, and the picture its shape") {
    CHECK(header_after("W176 H144 F15:1 Ip A128:117", "--size 88x144") ==
          "W88 H144 F15:1 Ip A256:117 C420jpeg\n");
    CHECK(header_after("W720 H480 F24:1 I? A32:27 C420mpeg2 XYSCSS=420MPEG2 XCOLORRANGE=FULL",
                       "--size 1280x720") ==
          "W1280 H720 F24:1 I? A1:1 C420mpeg2 XCOLORRANGE=FULL\n");
    CHECK(header_after("W100 H100 F1:1 A1:1 XYSCSS=422P10", "--crop 0,0,50,100 --size 100x100") ==
          "W100 H100 F1:1 Ip A1:2 C422p10\n");
    CHECK(header_after("W8 H8 F1:1 A1:1 C444 XCOLORRANGE=FULL",
                       "--format i420 --range limited --siting left") ==
          "W8 H8 F1:1 Ip A1:1 C420mpeg2 XCOLORRANGE=LIMITED\n");
    CHECK(header_after("W8 H8 F1:1", "--format yuv420p10le") ==
          "W8 H8 F1:1 Ip A0:0 C420p10 XCLF=s1\n");
    CHECK(header_after("W8 H8 F1:1 XCLFRAME_SITING=topleft C420p10", "--format i420") ==
          "W8 H8 F1:1 Ip A0:0 C420paldv\n");
    CHECK(header_after("W8 H8 F1:1 It A2147483647:2147483646 Cmono16", "--size 7x8") ==
          "W7 H8 F1:1 It A2147483647:1879048190 Cmono16\n");
}

TEST_CASE("clframe: timings and the report") {
    const WithClip sandbox;
    const Outcome quiet = sandbox.run("clframe scale in.y4m out.y4m --size 20x20 --report r.json");
    CHECK(quiet.status == 0);
    CHECK((quiet.out + quiet.err).empty());
    const std::string report = sandbox.read("r.json");
    for (const char* part :
         {R"("frames": 3,)", R"("launches": 3,)", "programs_built", "programs_loaded", "build_ms",
          "upload_ms", "kernel_ms", "download_ms", "wall_ms"}) {
        check_contains(report, part);
    }
    check_contains(report, context().device().name);
    const Outcome timed = sandbox.run("clframe scale in.y4m - --size 20x20 --timings --no-cache");
    CHECK(timed.out == sandbox.read("out.y4m"));
    check_contains(timed.err, "3 of yuv420p 47x31 to yuv420p 20x20");
    check_contains(timed.err, "1 built, 0 loaded");
}

TEST_CASE("clframe: a terminal gets a progress line, and no video") {
    const WithClip sandbox;
    if (sandbox.run("command -v script").status != 0) {
        report_skip("util-linux's script is not installed");
        return;
    }
    check_contains(sandbox.must_run("script -qec 'clframe scale in.y4m o --size 9x9' /dev/null"),
                   "frame 1 of 3");
    check_contains(sandbox.run("script -qec 'clframe scale in.y4m - --size 9x9' /dev/null").out,
                   "the output is a terminal");
}

TEST_CASE("clframe: help has examples") {
    check_contains(Sandbox{}.must_run(GENERATE("clframe --help", "clframe resize --help")),
                   "| clframe resize - out.y4m");
}

TEST_CASE("clframe: wrong usage exits 2, and a missing device 3") {
    const WithClip sandbox;
    const std::string resize = "clframe resize in.y4m out.y4m ";
    sandbox.check_fails("clframe", 2, "give an operation");
    sandbox.check_fails("clframe shrink in.y4m out.y4m", 2, "unknown operation 'shrink'");
    sandbox.check_fails(resize, 2, "--size is required");
    for (const char* size : {"0x5", "-1x-1", "5", "5x5x5", "5x", "32769x1", "9999999999x1"}) {
        sandbox.check_fails(resize + "--size " + size, 2, "is not WIDTHxHEIGHT");
    }
    sandbox.check_fails(resize + "--crop 1,2,3", 2, "is not X,Y,WIDTH,HEIGHT");
    sandbox.check_fails(resize + "--size 5x5 --filter sharp", 2, "choose from nearest, bilinear");
    sandbox.check_fails(resize + "--format nv12", 2, "y4m cannot hold nv12");
    sandbox.check_fails(resize + "--size 5x5 --report ./in.y4m", 2, "is also the input");
    sandbox.check_fails("clframe scale in.y4m o --size 5x5 --filter area", 2, "--filter");
    sandbox.check_fails("clframe scale in.raw o --size 5x5", 2, "need --in-format and --in-size");
    sandbox.check_fails(resize + "--size 5x5 --device absent", 3, "no device matches 'absent'");
}

TEST_CASE("clframe: an unknown option is named, with the nearest known one") {
    const WithClip sandbox;
    const auto check = [&](const std::string& command, const std::string& message) {
        sandbox.check_fails(command, 2, "unknown option " + message + '\n');
    };
    check("clframe resize in.y4m out.y4m --szie 100x100", "--szie; did you mean --size?");
    check("clframe resize -size 9x9 in.y4m out.y4m", "-size; did you mean --size?");
    check("clframe transform in.y4m out.y4m --exp=a", "--exp; did you mean --expr?");
    check("clframe invert in.y4m out.y4m --sharpness 3", "--sharpness");
    check("clframe-info --jsno", "--jsno; did you mean --json?");
    check("clframe-bench --secnods 1", "--secnods; did you mean --seconds?");
}

TEST_CASE("clframe: bad input exits 1, names the cause, and leaves the output as it was") {
    const WithClip sandbox;
    sandbox.write("out.y4m", "precious");
    const auto check = [&](const std::string& producer, const std::string& message) {
        sandbox.check_fails(producer + " | clframe scale - out.y4m --size 9x9", 1, message);
    };
    check("true", "standard input: it is empty");
    check("echo RIFF....AVI", "it is not y4m");
    check("printf 'YUV4MPEG2 W4'", "the y4m header is truncated");
    check("echo YUV4MPEG2 W4", "no height (H) tag");
    check("echo YUV4MPEG2 W4 H99999", "'H99999' is not a size");
    check("echo YUV4MPEG2 W4 H4 C410", "'C410' is not supported");
    check("head -c -1 in.y4m", "frame 3 is truncated: it has 2224 of the 2225 bytes");
    check("(cat in.y4m; echo junk)", "frame 4 does not start with FRAME");

    sandbox.write("huge.y4m", "YUV4MPEG2 W32768 H32768 C444p16\nFRAME\nxx");
    sandbox.write("in.raw", "0123456789");
    const std::string raw = " out.y4m --size 9x9 --in-format gray --in-size 2x2";
    sandbox.check_fails("clframe scale huge.y4m out.y4m --size 9x9", 1, "frame 1 is truncated");
    sandbox.check_fails("clframe scale in.raw" + raw, 1, "of 4 bytes: frame 3 has only 2");
    sandbox.check_fails("cat in.raw | clframe scale -" + raw, 1, "frame 3 is truncated");
    sandbox.check_fails("clframe scale absent.raw" + raw, 1, "absent.raw: No such file");
    sandbox.check_fails("clframe scale in.y4m out.y4m --crop 8,0,40,9", 1,
                        "outside the 47x31 input");
    sandbox.check_fails("clframe scale in.y4m no/out.y4m --size 9x9", 1, "cannot write no/out.y4m");
    sandbox.check_fails("clframe scale in.y4m /dev/full --size 9x9", 1, "No space left");
    CHECK(sandbox.read("out.y4m") == "precious");
}

TEST_CASE("clframe: the output may be the input, a link, a pipe or a device") {
    const WithClip sandbox;
    const std::string expected = sandbox.must_run("clframe scale in.y4m - --size 9x9");
    CHECK(sandbox.must_run(
              "mkfifo pipe.y4m; cat pipe.y4m & clframe scale in.y4m pipe.y4m --size 9x9; wait") ==
          expected);
    CHECK(sandbox.must_run("clframe scale in.y4m /dev/null --size 9x9; stat -c %F /dev/null") ==
          "character special file\n");
    CHECK(sandbox.must_run(
              "chmod 640 in.y4m; ln -s in.y4m link.y4m\n"
              "clframe scale in.y4m link.y4m --size 9x9; stat -c %a in.y4m; readlink link.y4m") ==
          "640\nin.y4m\n");
    CHECK(sandbox.read("in.y4m") == expected);
}

TEST_CASE("clframe: a pipe gets the frames before a truncated one") {
    const WithClip sandbox;
    const std::string whole = sandbox.must_run("clframe scale in.y4m - --size 8x8");
    CHECK(sandbox.run("head -c -1 in.y4m | clframe scale - - --size 8x8").out ==
          whole.substr(0, whole.rfind("FRAME\n")));
}

TEST_CASE("clframe: a closed pipe ends the run quietly") {
    const Outcome outcome = WithClip{}.run("clframe scale in.y4m - --size 1200x570 | head -c 9");
    CHECK(outcome.out == "YUV4MPEG2");
    CHECK(outcome.err.empty());
}

TEST_CASE("clframe: memory does not grow with the number of frames", "[large]") {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    report_skip("the sanitiser holds on to freed memory");
    return;
#endif
    // The tool waits for the rest of its input while its peak memory is read; then it is killed,
    // which must leave no file.
    const Sandbox sandbox;
    const std::string growth_kib = sandbox.must_run(R"(
        mkfifo in
        clframe scale in out --in-format gray --in-size 256x256 --size 64x64 &
        exec 3> in
        peak() { head -c $((65536 * $1)) /dev/zero >&3; awk '/VmHWM/ { print $2 }' /proc/$!/status; }
        few=$(peak 20)
        many=$(peak 10000)
        kill $!
        wait $! || echo $((many - few)))");
    CHECK(std::stoi(growth_kib) < 4000);
    CHECK(sandbox.list() == Names{"in"});
}

TEST_CASE("clframe: a full disk is reported while the input is idle") {
    // The shell keeps the pipe open, so only the failure can end the run.
    const Outcome outcome =
        Sandbox{}.run("mkfifo in; exec 3<>in; printf abcd >&3\n"
                      "timeout 100 clframe invert in /dev/full --in-format gray --in-size 2x2");
    CHECK(outcome.status == 1);
    check_contains(outcome.err, "cannot write /dev/full");
}
