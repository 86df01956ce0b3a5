// Whole pipelines, most of them under gst-launch-1.0, with the tuned kernels.

#include "harness.hpp"

#include <clframe/clframe.hpp>

#include <nlohmann/json.hpp>

using namespace clframe;
using namespace test;

namespace {

const std::string gst_launch = "gst-launch-1.0 -q ";
const std::string source = " videotestsrc num-buffers=4 pattern=ball ";
const std::string large = " video/x-raw,format=NV12,width=640,height=360,colorimetry=bt709 ";
const std::string to_small = " clframeconvert ! video/x-raw,width=320 ";

bool can_launch(const Sandbox& sandbox) {
    if (sandbox.run("command -v gst-launch-1.0").status != 0) {
        report_skip("gst-launch-1.0 is not installed");
        return false;
    }
    return start_gstreamer();
}

/// Checks that the file `to` holds what the library makes of the source's four frames.
void check_frames(const Sandbox& sandbox, const std::string& to, const FrameDesc& desc) {
    sandbox.must_run(gst_launch + source + "!" + large + "! filesink location=source");
    const std::string bytes = sandbox.read("source");
    const ConstHostView frames =
        ConstHostView::packed({Format::nv12, 640, 360, 4}, bytes.data(), bytes.size());
    const Result result = resize(context(), frames, desc.with_count(4));
    CHECK((sandbox.read(to) == as_text({result.picture.desc(), result.picture.bytes()})));
}

/// The first error of a pipeline that has `elements` in its middle, after its sender's name.
/// gst-launch-1.0 would wait for ever if the error came before its main loop began.
std::string first_error(const std::string& elements) {
    const std::shared_ptr<GstElement> pipeline{
        gst_parse_launch((source + "! " + elements + " ! fakesink").c_str(), nullptr),
        gst_object_unref};
    REQUIRE(pipeline);
    const std::shared_ptr<GstBus> bus{gst_element_get_bus(pipeline.get()), gst_object_unref};
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    const std::shared_ptr<GstMessage> message{
        gst_bus_timed_pop_filtered(
            bus.get(), GST_CLOCK_TIME_NONE,
            static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_EOS)),
        gst_message_unref};
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    REQUIRE(message->type == GST_MESSAGE_ERROR);
    GError* error = nullptr;
    gst_message_parse_error(message.get(), &error, nullptr);
    const std::shared_ptr<GError> held{error, g_error_free};
    return std::string{G_OBJECT_TYPE_NAME(message->src)} + ": " + error->message;
}

} // namespace

TEST_CASE("gstreamer: the branches of a tee each get their own picture", "[gstreamer]") {
    const Sandbox sandbox;
    if (!can_launch(sandbox)) {
        return;
    }
    sandbox.must_run(
        gst_launch + source + "!" + large + "! tee name=t " + //
        "t. ! queue !" + to_small + "! filesink location=small " +
        "t. ! queue ! clframeconvert ! video/x-raw,format=BGRx,width=400,height=225 " +
        "! filesink location=rgb t. ! queue ! clframeconvert ! filesink location=same");
    check_frames(sandbox, "small", {Format::nv12, 320, 180});
    check_frames(sandbox, "rgb", {Format::bgra, 400, 225});
    CHECK((sandbox.read("same") == sandbox.read("source")));
}

TEST_CASE("gstreamer: a live source waits for no program, and a CPU copies nothing",
          "[gstreamer]") {
    const Sandbox sandbox;
    if (!can_launch(sandbox)) {
        return;
    }
    sandbox.must_run("CLFRAME_TRACE=trace.json " + gst_launch + source + "is-live=true !" + large +
                     "!" + to_small + "! filesink location=small");
    check_frames(sandbox, "small", {Format::nv12, 320, 180});

    const nlohmann::json trace = nlohmann::json::parse(sandbox.read("trace.json"));
    std::map<std::string, int> before;
    std::map<std::string, int> after;
    for (const nlohmann::json& event : trace) {
        const std::string kind = event.value("cat", "");
        // Preparing ends with the first of these calls.
        ++(before["finish"] == 0 ? before : after)[kind == "call" ? event.value("name", "") : kind];
    }
    CHECK(before["build"] + before["load"] > 0);
    CHECK(after["build"] + after["load"] == 0);
    CHECK(after["resize"] == 4);
    if (context().device().platform_name == "Portable Computing Language") {
        CHECK(after["upload"] + after["download"] == 0);
    }
}

TEST_CASE("gstreamer: a GPU gets pinned buffers on both sides", "[gstreamer]") {
    const Sandbox sandbox;
    const std::string discrete = can_launch(sandbox) ? imitating("discrete") : "";
    if (discrete.empty()) {
        return;
    }
    const std::string log =
        sandbox.must_run(discrete + "GST_DEBUG=default:5 " + gst_launch + source + "!" + large +
                         "!" + to_small + "! filesink location=small 2>&1");
    check_contains(log, "pinned 345600 bytes");
    check_contains(log, "pinned 86400 bytes");
    check_frames(sandbox, "small", {Format::nv12, 320, 180});
}

TEST_CASE("gstreamer: what goes wrong is an error on the bus", "[gstreamer]") {
    const Sandbox sandbox;
    if (!can_launch(sandbox)) {
        return;
    }
    const auto check = [](const std::string& elements, const char* message) {
        const std::string error = first_error(elements);
        check_contains(error, "GstClframeConvert: ");
        check_contains(error, message);
    };
    check("clframeconvert device=abacus", "abacus");
    check(large + "! clframeconvert lut=missing.cube", "missing.cube");
    check("video/x-raw,format=RGB16 ! clframeconvert lut=a.cube", "cannot convert");

    // A process finds its drivers once. This error fails the start, so gst-launch-1.0 sees it.
    const Outcome outcome = sandbox.run("unset OCL_ICD_FILENAMES; OCL_ICD_VENDORS=none.icd " +
                                        gst_launch + source + "! clframeconvert ! fakesink");
    CHECK(outcome.status != 0);
    check_contains(outcome.err, "GstClframeConvert:clframeconvert0: ");
    check_contains(outcome.err, "no OpenCL");
}
