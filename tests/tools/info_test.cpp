#include "info/selftest_cases.hpp"
#include "runtime/programs/kernel_source.hpp"
#include "support/catch.hpp"
#include "support/operations.hpp"
#include "support/reference_light.hpp"
#include "support/reference_samples.hpp"
#include "support/reference_tensor.hpp"
#include "support/sandbox.hpp"

#include <cmath>
#include <map>

using namespace clframe;
using namespace test;

namespace {

Picture seeded(const FrameDesc& desc, bool is_destination) {
    return {desc, info::seeded_frame(desc, is_destination).bytes()};
}

/// Checks a result against the reference.
using Judge =
    std::function<void(const Picture& source, const Picture& start, const Picture& result)>;

Judge resized(const ResizeOptions& options) {
    return [options](const Picture& source, const Picture& /*start*/, const Picture& result) {
        check_resized(source, result, options);
    };
}

Judge lit(const ResizeOptions& options) {
    return [options](const Picture& source, const Picture& /*start*/, const Picture& result) {
        check_light_accuracy(result, reference_light(source, result.desc(), options));
    };
}

Judge exactly(const std::function<Exact(const Picture& source, const Picture& start)>& reference) {
    return [reference](const Picture& source, const Picture& start, const Picture& result) {
        check_exact(result, reference(source, start));
    };
}

Judge moved(Motion motion) {
    return exactly(
        [motion](const Picture& source, auto&) { return reference_move(source, motion); });
}

/// With `both`, the destination is also the second source, and the source also the mask.
Judge transformed(const SampleFunction& function, bool both = false) {
    return exactly([function, both](const Picture& source, const Picture& start) {
        return reference_transform({source, both ? &start : nullptr, both ? &source : nullptr},
                                   start, function);
    });
}

Judge nearly(const std::function<Exact(const Picture& source, const Picture& start)>& reference) {
    return [reference](const Picture& source, const Picture& start, const Picture& result) {
        check_accuracy(result, reference(source, start));
    };
}

std::map<std::string_view, Judge> judges() {
    return {
        {"resize nv12, a letterboxed window",
         resized({.window = info::selftest_window, .fit = Fit::letterbox})},
        {"warp nv12 in perspective", nearly([](auto& source, auto& start) {
             return reference_warp(source, start.desc(), positions_of({info::selftest_matrix}), {});
         })},
        {"remap nv12", nearly([](auto& source, auto& start) {
             const FrameDesc map = start.desc().with_format(Format::f32x2).with_count(1);
             return reference_warp(source, start.desc(),
                                   positions_of(Picture{map, info::selftest_map(map).bytes()}), {});
         })},
        {"blur nv12", nearly([](auto& source, auto&) {
             return reference_blur(source, {.sigma = 1.3},
                                   {0, 0, source.desc().width, source.desc().height});
         })},
        {"blur_rects nv12", nearly([](auto&, auto& start) {
             return reference_blur(start, {.sigma = 5}, info::selftest_box);
         })},
        {"draw nv12", exactly([](auto&, auto& start) {
             return reference_draw(start, {info::selftest_outline});
         })},
        {"overlay rgba on nv12", nearly([](auto& source, auto& start) {
             return reference_overlay(start, {source, 301, -3, 0.9});
         })},
        {"deinterlace nv12", exactly([](auto& source, auto& start) {
             const auto bytes = std::as_bytes(std::span{source.bytes()});
             const Picture other{start.desc(), bytes.subspan(bytes.size() / 2)};
             return reference_deinterlace({start.desc(), bytes}, {other, other}, {});
         })},
        {"scale nv12", resized({.filter = Filter::bilinear, .antialias = false})},
        {"resize lanczos nv12", resized({.filter = Filter::lanczos})},
        {"resize bicubic p016le", resized({})},
        {"resize area p016le to 2x2", resized({.filter = Filter::area})},
        {"resize p010le to rgb24, cropped", resized({.crop = Rect{3, 1, 600, 69}})},
        {"resize straight alpha", resized({})},
        {"resize yuva420p, straight alpha", resized({})},
        {"scale bgra by half, straight alpha",
         resized({.filter = Filter::bilinear, .antialias = false})},
        {"resize nv12, turned", nearly([](auto& source, auto& start) {
             const Picture stored{source.desc().with_tags({.orientation = Orientation::upright}),
                                  std::as_bytes(std::span{source.bytes()})};
             Picture shown{moved_desc(stored.desc(), Motion::turn90)};
             const Exact values = reference_move(stored, Motion::turn90);
             for (std::size_t channel = 0; channel < values.size(); ++channel) {
                 shown.set(channel, values[channel]);
             }
             return reference_resize(shown, start.desc(), {});
         })},
        {"convert v210 to x2rgb10le", resized({.filter = Filter::bilinear})},
        {"convert bgra to nv12", resized({.filter = Filter::bilinear})},
        {"convert p016le to yuv420p by shift",
         transformed([](const Sample& s) { return std::floor(s.a / 256); })},
        {"mirror rgb24", moved(Motion::mirror_across)},
        {"flip nv12", moved(Motion::flip_across)},
        {"rotate nv12", moved(Motion::turn90)},
        {"copy yuv420p", moved(Motion::copy)},
        {"fill rgb24", exactly([](auto&, auto& start) {
             return Picture::flat(start.desc(), {1, 2, 3}).values();
         })},
        {"invert p010le", exactly([](auto& source, auto&) { return reference_invert(source); })},
        {"to_tensor nv12, letterboxed",
         [](auto& source, auto&, auto& result) {
             check_slot(result, 0, source, {}, info::selftest_tensor_options);
             check_slot(result, 1, source, {}, info::selftest_tensor_options, 1);
         }},
        {"to_tensor nv12, a box",
         [](auto& source, auto&, auto& result) {
             check_slot(result, 1, source, info::selftest_box, {Filter::lanczos}, 1);
         }},
        {"convert PQ to SDR", lit({.filter = Filter::bilinear})},
        {"resize HLG to PQ, with a LUT", lit({.light = {.lut = &info::selftest_lut()}})},
        {"convert with dither", resized({})},
        {"transform to f16", transformed([](const Sample& s) {
             return static_cast<float>(s.pixel_a[0] - s.pixel_a[1]) * 0.3F;
         })},
        {"transform to f16, negative zeros",
         transformed([](const Sample& s) { return std::floor(s.a / 128) * -3; })},
        {"transform binary, masked",
         transformed([](const Sample& s) { return std::abs(s.a - s.b) + s.x - s.y; }, true)}};
}

} // namespace

TEST_CASE("clframe-info: the self-test's digests are those of right results",
          "[pixels][thorough]") {
    for (const info::SelfTestCase& test : info::selftest_cases()) {
        CAPTURE(test.name);
        const Picture source = seeded(test.source, false);
        const Picture start = seeded(test.destination, true);
        const Picture result =
            run_everywhere({"", test.run, start}, source, test.destination, {.path = Path::any});
        judges().at(test.name)(source, start, result);
        CHECK(info::digest_of(std::as_bytes(std::span{result.bytes()})) == test.digest);
    }
}

TEST_CASE("clframe-info: the self-test passes, and catches a wrong kernel", "[large][thorough]") {
    const Sandbox sandbox;
    const std::string runs = std::to_string(3 * info::selftest_cases().size());
    check_contains(sandbox.must_run("clframe-info --selftest --json --no-cache | tr -d ' \n'"),
                   R"("passed":)" + runs + R"(,"failed":0,"runs":[{"case":"scalenv12")");
    for (const detail::EmbeddedFile& file : detail::embedded_kernel_files()) {
        sandbox.write("cl/" + std::string{file.name}, std::string{file.text});
    }
    // The other kernel files are removed, to save building them again.
    const Outcome outcome = sandbox.run(
        "sed -i 's/) ^ flip)/) | flip)/' cl/invert.cl; rm cl/[!if]*.cl\n"
        "printf '#if SHAPE == SHAPE_GPU\\n#error\\n#endif\\n' >> cl/fill.cl\n"
        "CLFRAME_KERNEL_DIR=cl clframe-info --selftest | tr -s ' '; exit ${PIPESTATUS[0]}");
    CHECK(outcome.status == 1);
    check_contains(outcome.out, "pass invert p010le general invert_general");
    check_contains(outcome.out, "FAIL invert p010le cpu invert_cpu: the digest is");
    check_contains(outcome.out, "FAIL fill rgb24 gpu fill_general: the bytes are right, but");
    check_contains(outcome.out, "cannot read the kernel source");
}

TEST_CASE("clframe-info: the reports name every device, and mark the default") {
    const Sandbox sandbox;
    const Device& device = context().device();
    const std::string report = sandbox.must_run("clframe-info | tr -s ' '");
    check_contains(report, std::to_string(device.index) + ": " + device.name + " (default)");
    check_contains(sandbox.must_run("clframe-info --list"), "(default)");
    check_contains(sandbox.must_run("clframe-info --json"), R"("name": ")" + device.name + '"');
    check_contains(sandbox.must_run("clframe-info --formats | tr -s ' '"),
                   "p210le yuv 10 3 2 4:2:2");
    CHECK(sandbox.run("clframe-info --list --json").status == 2);
}

TEST_CASE("clframe-info: agrees with clinfo") {
    const Sandbox sandbox;
    if (sandbox.run("command -v clinfo").status != 0) {
        report_skip("clinfo is not installed");
        return;
    }
    const std::map<std::string, std::string> names{{"Compute units", "MAX_COMPUTE_UNITS"},
                                                   {"Address bits", "ADDRESS_BITS"},
                                                   {"Local memory", "LOCAL_MEM_SIZE"},
                                                   {"Constant memory", "MAX_CONSTANT_BUFFER_SIZE"},
                                                   {"Global memory cache", "GLOBAL_MEM_CACHE_SIZE"},
                                                   {"Max work-group size", "MAX_WORK_GROUP_SIZE"}};
    sandbox.must_run("clframe-info > ours; clinfo --raw > theirs");
    for (const auto& [ours, theirs] : names) {
        const std::string value =
            sandbox.must_run("sed -nE 's/^ +" + ours + " +([0-9]+).*/\\1/p' ours");
        CHECK_FALSE(value.empty());
        CHECK(value == sandbox.must_run("sed -nE 's/.* CL_DEVICE_" + theirs + " +//p' theirs"));
    }
}

TEST_CASE("clframe-info: with no driver it says what to install, and exits 3") {
    const Outcome outcome =
        Sandbox{}.run(std::string{"unset OCL_ICD_FILENAMES; OCL_ICD_VENDORS=$PWD clframe-info "} +
                      GENERATE("", "--list", "--json", "--selftest"));
    CHECK(outcome.status == 3);
    check_contains(outcome.err, "pocl-opencl-icd");
}

TEST_CASE("clframe-info: clearing the cache removes only clframe's entries") {
    const Sandbox sandbox;
    sandbox.write("in.pgm", "P2 1 1 255 7");
    sandbox.must_run("clframe invert in.pgm out.pgm --cache-dir cache");
    sandbox.write("cache/mine.clframe", "precious");
    check_contains(sandbox.must_run("clframe-info --cache --cache-dir cache"), "cache: 1 entries");
    check_contains(sandbox.must_run("CLFRAME_CACHE_DIR=cache clframe-info --clear-cache"),
                   "removed 1");
    CHECK(sandbox.list("cache") == std::vector<std::string>{"mine.clframe"});
}
