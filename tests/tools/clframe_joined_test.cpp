// PNGs and JPEGs that are joined in one file or pipe, and what else may follow a picture.

#include "tools/clframe_support.hpp"

using namespace clframe;
using namespace test;
using namespace std::string_literals;

namespace {

/// Gray, and flat at a value that JPEG keeps exactly.
std::string jpeg(char value, int width = 2, bool progressive = false) {
    return jpeg_file(Picture::flat({Format::gray, width, 2}, {static_cast<double>(value)}),
                     progressive);
}

std::string png(unsigned char value) {
    return png_file(PNG_COLOR_TYPE_GRAY, 8, {value, value}, false);
}

/// A picture with an MPF index, and the one that it lists.
std::string with_mpf(const std::string& first, const std::string& second) {
    const auto indexed = [&](std::size_t size) {
        constexpr std::size_t tiff_start = 10;
        const std::string entry = "\xB0\x02\0\x07"s + big_endian(32) + big_endian(26);
        return with_segment(first, 2,
                            "MPF\0MM\0*\0\0\0\x08\0\x01"s + entry + std::string(8, '\0') +
                                big_endian(size) + std::string(12, '\0') +
                                big_endian(second.size()) + big_endian(size - tiff_start) +
                                big_endian(0));
    };
    return indexed(indexed(100).size()) + second;
}

/// The value of each 2x2 frame, which must be the same from a file and from a pipe.
std::string frames_of(const std::string& contents, const std::string& notice = "") {
    const Sandbox sandbox;
    sandbox.write("in", contents);
    check_notice(sandbox, "clframe flip in file", notice);
    check_notice(sandbox, "cat in | clframe flip - pipe", notice);
    const std::string samples = sandbox.read("file");
    CHECK(samples == sandbox.read("pipe"));
    std::string values;
    for (std::size_t at = 0; at < samples.size(); at += 4) {
        values += samples[at];
    }
    return values;
}

} // namespace

TEST_CASE("joined: every picture is a frame") {
    CHECK(frames_of(jpeg('a') + jpeg('b', 2, true) + "\0\0\r\n"s + jpeg('c')) == "abc");
    CHECK(frames_of(png('a') + png('b') + '\n' + jpeg('c') + png('d')) == "abcd");
    CHECK(frames_of(jpeg('a') + "a trailer" + jpeg('b') + "another") == "ab");
    const std::string unended = jpeg('a').substr(0, jpeg('a').size() - 2);
    CHECK(frames_of(unended + unended + jpeg('b'), "end marker is missing") == "aab");
}

TEST_CASE("joined: a JPEG's own pictures are not frames") {
    const std::string stereo = with_mpf(jpeg('a'), jpeg('x'));
    const std::string video =
        big_endian(12) + "ftypmp42" + big_endian(8 + jpeg('x').size()) + "mdat" + jpeg('x');
    CHECK(frames_of(stereo) == "a");
    CHECK(frames_of(stereo + stereo + jpeg('b')) == "aab");
    CHECK(frames_of(with_exif(jpeg('a'), exif(1) + jpeg('x')) + jpeg('b')) == "ab");
    CHECK(frames_of(jpeg('a') + video + jpeg('b')) == "ab");
    CHECK(frames_of(jpeg('a') + "a preview" + jpeg('x', 1)) == "a");
    CHECK(frames_of(with_exif(jpeg('a'), exif(1)) + "the original" + jpeg('x'), "is left out") ==
          "a");
    const std::string stripped = with_mpf(jpeg('a'), "");
    CHECK(frames_of(stripped + stripped) == "aa");
}

TEST_CASE("joined: a frame that cannot follow the first is an error") {
    const Sandbox sandbox;
    const auto check = [&](const std::string& contents, const std::string& output,
                           const std::string& message) {
        sandbox.write("in", contents);
        sandbox.check_fails("clframe flip in " + output, 1, message);
    };
    check(jpeg('a') + jpeg('b', 3), "o",
          "picture 2 differs from the first in size or kind: it is gray 3x2");
    check(jpeg('a') + jpeg('b').substr(0, 100), "o", "picture 2 cannot be read: Premature end");
    check(png('a') + png('b').substr(0, 45), "o", "picture 2 cannot be read: it is truncated");
    check(png('a') + png('b'), "o.png", "the input has several frames");
}

TEST_CASE("joined: a piped tensor and a second source get every picture") {
    const Sandbox sandbox;
    sandbox.write("in", png(1) + png(2) + png(3));
    sandbox.must_run("clframe tensor in out.npy");
    check_contains(sandbox.read("out.npy"), "(3, 3, 2, 2)");
    CHECK(sandbox.must_run("cat in | clframe tensor - - | cat") == sandbox.read("out.npy"));
    CHECK(bytes_of(sandbox.must_run("clframe transform in /dev/stdout --with in --expr a+b")) ==
          Bytes{2, 2, 2, 2, 4, 4, 4, 4, 6, 6, 6, 6});
}

TEST_CASE("joined: FFmpeg's streams of pictures give the frames that it reads in them") {
    if (lacks_ffmpeg()) {
        return;
    }
    const Sandbox sandbox;
    sandbox.must_run(R"(
for codec in png ppm pbm mjpeg; do
    ffmpeg -v error -f lavfi -i testsrc=160x120 -frames 10 -c:v $codec -f image2pipe $codec
    cat $codec | clframe rotate --angle 0 - $codec.raw
done
cmp png.raw ppm.raw
cmp png.raw <(ffmpeg -v error -i png -f rawvideo -)
cmp pbm.raw <(ffmpeg -v error -i pbm -pix_fmt gray -f rawvideo -))");
    CHECK(sandbox.read("mjpeg.raw").size() == 10 * 160 * 120 * 3);
}

TEST_CASE("joined: memory does not grow with the number of pictures", "[large]") {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    report_skip("the sanitiser holds on to freed memory");
    return;
#endif
    const Sandbox sandbox;
    const std::string filler(60000, 'x');
    sandbox.write("two", with_segment(jpeg('a'), 1, filler) +
                             with_chunks(png('a'), png_chunk("tEXt", filler)));
    const std::string growth_kib = sandbox.must_run(R"(
        mkfifo in
        clframe flip in out &
        exec 3> in
        peak() { cat $(printf 'two %.0s' $(seq $1)) >&3; awk '/VmHWM/ { print $2 }' /proc/$!/status; }
        few=$(peak 20)
        many=$(peak 500)
        exec 3>&-
        wait $!; echo $((many - few)))");
    CHECK(std::stoi(growth_kib) < 4000);
    CHECK(sandbox.read("out").size() == 2 * 520 * 4);
}
