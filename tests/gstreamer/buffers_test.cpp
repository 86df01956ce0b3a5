#include "harness.hpp"

#include <clframe/clframe.hpp>

using namespace clframe;
using namespace test;

namespace {

const std::string tags = ",colorimetry=bt709,chroma-site=mpeg2";
const std::string large = raw("format=NV12,width=96,height=48" + tags);
const std::string small = raw("format=NV12,width=40,height=20" + tags);
const FrameDesc large_desc{Format::nv12, 96, 48};
const FrameDesc small_desc{Format::nv12, 40, 20};

Picture noise(const FrameDesc& desc) {
    return Picture{desc, Pattern::noise, 1}.cleaned();
}

/// What the library makes. Rows that are multiples of 4 bytes lie alike in GStreamer.
std::vector<std::uint8_t> resized(const Picture& source, const FrameDesc& desc,
                                  const ResizeOptions& options = {}) {
    return Picture{desc, resize(context(), source.view(), desc, options).picture.bytes()}.bytes();
}

bool makes(const Harness& harness, const BufferRef& buffer,
           const std::vector<std::uint8_t>& bytes) {
    return bytes_of(harness.process(buffer)) == bytes;
}

/// An NV12 picture with gaps before its planes and after its rows.
BufferRef spread_out(const Picture& picture) {
    const int width = picture.desc().width;
    const int height = picture.desc().height;
    std::array<gint, 4> strides{width + 7, width + 10};
    std::array<gsize, 4> offsets{3, static_cast<gsize>(strides[0] * (height + 2))};
    std::vector<std::uint8_t> bytes(2 * offsets[1]);
    for (int row = 0; row < height * 3 / 2; ++row) {
        const std::size_t plane = row < height ? 0 : 1;
        std::copy_n(picture.bytes().begin() + row * width, width,
                    bytes.data() + offsets.at(plane) + row % height * strides.at(plane));
    }
    const BufferRef buffer = buffer_of(bytes);
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12,
                                   static_cast<guint>(width), static_cast<guint>(height), 2,
                                   offsets.data(), strides.data());
    return buffer;
}

BufferRef cropped(const Picture& picture, const std::array<guint, 4>& rect) {
    const BufferRef buffer = spread_out(picture);
    GstVideoCropMeta& crop = *gst_buffer_add_video_crop_meta(buffer.get());
    std::tie(crop.x, crop.y, crop.width, crop.height) = std::tuple_cat(rect);
    return buffer;
}

/// The formats that the element converts, by its template.
std::vector<std::string> converted_formats() {
    GstElement* element = gst_element_factory_make("clframeconvert", nullptr);
    const GstCaps* caps = gst_element_get_pad_template(element, "sink")->caps;
    const GValue* list = gst_structure_get_value(gst_caps_get_structure(caps, 0), "format");
    std::vector<std::string> names(gst_value_list_get_size(list));
    for (guint index = 0; index < names.size(); ++index) {
        names[index] = g_value_get_string(gst_value_list_get_value(list, index));
    }
    gst_object_unref(element);
    return names;
}

} // namespace

TEST_CASE("gstreamer: every format is read and written as videoconvert does", "[gstreamer]") {
    if (!start_gstreamer()) {
        return;
    }
    const auto kernels = general_kernels();
    const std::vector<std::string> formats = converted_formats();
    CHECK(formats.size() >= 50);
    for (const std::string& format : formats) {
        const GstVideoFormatInfo* info =
            gst_video_format_get_info(gst_video_format_from_string(format.c_str()));
        std::vector<double> color{200, 120, 40, 255};
        if (GST_VIDEO_FORMAT_INFO_IS_GRAY(info)) {
            color = {120, 120, 120, 255};
        } else if (GST_VIDEO_FORMAT_INFO_HAS_ALPHA(info) && format != "Y410") {
            color[3] = 90;
        }
        const std::string middle = " ! " + raw("format=" + format);
        for (const std::string& elements :
             {"videoconvert" + middle + " ! clframeconvert",
              "clframeconvert" + middle + ",width=27,height=9 ! videoconvert"}) {
            CAPTURE(elements);
            const Harness harness{raw("format=RGBA,width=39,height=13"),
                                  raw("format=RGBA,width=27,height=9"), elements};
            const std::vector<std::uint8_t> bytes = bytes_of(
                harness.process(buffer_of(Picture::flat({Format::rgba, 39, 13}, color).bytes())));
            // GStreamer 1.22 reads the opaque alpha of Y410 as 192.
            if (format == "Y410" && bytes.at(3) == 192) {
                color[3] = 192;
            }
            double worst = 0;
            for (std::size_t index = 0; index < bytes.size(); ++index) {
                worst = std::max(worst, std::abs(bytes[index] - color[index % 4]));
            }
            CHECK(worst <= 4);
        }
    }
}

TEST_CASE("gstreamer: strides and crops are followed", "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    const Harness harness{large, small};
    const Picture source = noise(large_desc);
    CHECK(makes(harness, buffer_of(source.bytes()), resized(source, small_desc)));
    CHECK(makes(harness, spread_out(source), resized(source, small_desc)));

    const Picture whole = noise(large_desc.resized(128, 64));
    CHECK(makes(harness, cropped(whole, {8, 4, 96, 48}),
                resized(whole, small_desc, {.crop = Rect{8, 4, 96, 48}})));
    CHECK(makes(harness, cropped(whole, {7, 3, 96, 48}),
                resized(whole, small_desc, {.crop = Rect{7, 3, 96, 48}})));
    CHECK(makes(harness, spread_out(whole),
                resized(whole, small_desc, {.crop = Rect{0, 0, 96, 48}})));
    CHECK(gst_buffer_get_video_crop_meta(harness.process(cropped(whole, {8, 4, 96, 48})).get()) ==
          nullptr);
    CHECK(harness.push(cropped(whole, {64, 4, 96, 48})) == GST_FLOW_ERROR);
}

TEST_CASE("gstreamer: fields stay apart", "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    const auto check = [](const Harness& harness, guint flags, Scan scan) {
        const Picture source = noise(large_desc.with_tags({.scan = scan}));
        const BufferRef buffer = buffer_of(source.bytes());
        gst_buffer_set_flags(buffer.get(), static_cast<GstBufferFlags>(flags));
        const BufferRef result = harness.process(buffer);
        CHECK((bytes_of(result) == resized(source, small_desc.with_tags({.scan = scan}))));
        CHECK((GST_BUFFER_FLAGS(result.get()) & flags) == flags);
    };
    check({large + ",interlace-mode=interleaved", small}, 0, Scan::bottom_first);
    const Harness mixed{large + ",interlace-mode=mixed", small};
    check(mixed, 0, Scan::progressive);
    check(mixed, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF, Scan::top_first);
    const std::string fields =
        "video/x-raw(format:Interlaced),interlace-mode=alternate,format=NV12";
    const Harness alternate{fields + ",width=96,height=96" + tags, fields + ",width=40,height=40"};
    check(alternate, GST_VIDEO_BUFFER_FLAG_TOP_FIELD, Scan::top_field);
    check(alternate, GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD, Scan::bottom_field);
}

TEST_CASE("gstreamer: HDR is tone-mapped from the peak in its caps", "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    const auto [metadata, peak] = GENERATE(table<std::string, float>(
        {{"content-light-level=(string)\"600:100\"", 600},
         {"mastering-display-info=(string)\"1:1:1:1:1:1:1:1:40000000:50\"", 4000}}));
    const Harness harness{
        raw("format=P010_10LE,width=96,height=48,colorimetry=bt2100-pq," + metadata),
        raw("format=BGRx,width=40")};
    const Picture source =
        noise(completed(Format::p010le, 96, 48, {9, 16, 9}, {.peak_nits = peak}));
    const FrameDesc shown = result_of(source.desc(), {Format::bgra, 40, 20});
    CHECK(makes(harness, buffer_of(source.bytes()), resized(source, shown)));
    harness.set("tone-map", "bt2390");
    harness.set("dither", "true");
    CHECK(makes(harness, buffer_of(source.bytes()),
                resized(source, shown, {.light = {.tone_map = ToneMap::bt2390, .dither = true}})));
}

TEST_CASE("gstreamer: between stock colorimetries only the matrix and the range change",
          "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    const Picture source = noise({Format::rgb24, 96, 48});
    const Harness harness{raw("format=RGB,width=96,height=48,colorimetry=sRGB"),
                          raw("format=NV12,width=40,colorimetry=bt601")};
    CHECK(makes(harness, buffer_of(source.bytes()),
                resized(source, small_desc.with_tags({.matrix = Matrix::bt601}))));
}

TEST_CASE("gstreamer: borders are opaque black, and rounding makes none", "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    const Picture source = noise({Format::rgba, 96, 54});
    const BufferRef buffer = buffer_of(source.bytes());
    const std::string input = raw("format=RGBA,width=96,height=54");
    const Harness square{input, raw("width=40,height=40,pixel-aspect-ratio=1/1")};
    CHECK(makes(square, buffer,
                resized(source, {Format::rgba, 40, 40}, {.fit = Fit::letterbox, .background = 0})));
    square.set("add-borders", "false");
    CHECK(makes(square, buffer, resized(source, {Format::rgba, 40, 40})));
    CHECK(makes({input, raw("height=30")}, buffer, resized(source, {Format::rgba, 54, 30})));
}

TEST_CASE("gstreamer: caps and properties change while it runs", "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    const Picture source = noise(large_desc);
    const BufferRef buffer = buffer_of(source.bytes());
    const Harness harness{large, small};
    harness.set("filter", "lanczos");
    CHECK(makes(harness, buffer, resized(source, small_desc, {.filter = Filter::lanczos})));
    harness.set("filter", "bicubic");

    gst_harness_set_sink_caps_str(harness.get(), large.c_str());
    CHECK(harness.process(buffer) == buffer);

    const Sandbox sandbox;
    sandbox.write("negative.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
    const Lut lut = Lut::load_cube(sandbox.path("negative.cube"));
    harness.set("lut", sandbox.path("negative.cube"));
    const Result graded = convert(context(), source.view(), large_desc, {.light = {.lut = &lut}});
    CHECK(makes(harness, buffer, Picture{large_desc, graded.picture.bytes()}.bytes()));
    harness.set("lut", "");
    CHECK(harness.process(buffer) == buffer);

    gst_harness_set_src_caps_str(harness.get(), small.c_str());
    const Picture little = noise(small_desc);
    CHECK(makes(harness, buffer_of(little.bytes()), resized(little, large_desc)));
}

TEST_CASE("gstreamer: a flushing seek goes on with the right times", "[gstreamer]") {
    if (!start_gstreamer()) {
        return;
    }
    const auto kernels = general_kernels();
    const std::string text = "videotestsrc ! " + large + ",framerate=10/1 ! clframeconvert ! " +
                             small + " ! queue ! appsink name=sink max-buffers=2 sync=false";
    GstElement* pipeline = gst_parse_launch(text.c_str(), nullptr);
    GstElement* sink = gst_bin_get_by_name(reinterpret_cast<GstBin*>(pipeline), "sink");
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    for (const gint64 seconds : {5, 1, 3}) {
        REQUIRE(gst_element_get_state(pipeline, nullptr, nullptr, GST_CLOCK_TIME_NONE) ==
                GST_STATE_CHANGE_SUCCESS);
        CHECK(gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                      seconds * GST_SECOND));
        GstSample* sample = nullptr;
        g_signal_emit_by_name(sink, "pull-sample", &sample);
        REQUIRE(sample != nullptr);
        CHECK(std::cmp_equal(gst_sample_get_buffer(sample)->pts, seconds * GST_SECOND));
        CHECK(gst_buffer_get_size(gst_sample_get_buffer(sample)) == small_desc.packed_bytes());
        gst_sample_unref(sample);
    }
    gst_element_set_state(pipeline, GST_STATE_NULL);
    gst_object_unref(sink);
    gst_object_unref(pipeline);
}

TEST_CASE("gstreamer: regions and the pointer are scaled with the picture", "[gstreamer]") {
    start_gstreamer();
    const auto kernels = general_kernels();
    const Harness harness{large, small};
    const BufferRef buffer = buffer_of(noise(large_desc).bytes());
    gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 48, 12, 24, 36);
    const BufferRef result = harness.process(buffer);
    const auto* region = gst_buffer_get_video_region_of_interest_meta_id(result.get(), 0);
    REQUIRE(region != nullptr);
    CHECK(std::array{region->x, region->y, region->w, region->h} == std::array{20U, 5U, 10U, 15U});

    gst_harness_push_upstream_event(
        harness.get(),
        gst_event_new_navigation(gst_structure_new_from_string(
            "application/x-gst-navigation,event=mouse-move,pointer_x=10.0,pointer_y=5.0")));
    double x = 0;
    while (GstEvent* event = gst_harness_try_pull_upstream_event(harness.get())) {
        if (event->type == GST_EVENT_NAVIGATION) {
            gst_structure_get_double(gst_event_get_structure(event), "pointer_x", &x);
        }
        gst_event_unref(event);
    }
    CHECK(x == 24);
}
