#include "support/catch.hpp"
#include "support/harness.hpp"

#ifndef CLFRAME_HAS_OPENCV

TEST_CASE("opencv: the adapters") {
    test::report_skip("OpenCV is not installed");
}

#else

#include <clframe/clframe.hpp>
#include <clframe/interop/opencv.hpp>

#include <opencv2/imgproc.hpp>

namespace {

using namespace clframe;
using namespace test;

cv::Mat noise(int width, int height, int type) {
    cv::Mat image(height, width, type);
    cv::randu(image, 16, 235);
    return image;
}

double difference(const cv::Mat& a, const cv::Mat& b) {
    return cv::norm(a, b, cv::NORM_INF);
}

} // namespace

TEST_CASE("opencv: a region is read, and another written, in place") {
    const int type =
        GENERATE(CV_8UC1, CV_8UC3, CV_8UC4, CV_8SC2, CV_16UC3, CV_16SC1, CV_32SC1, CV_32FC4);
    const cv::Mat image = noise(40, 30, type);
    const cv::Rect from{3, 5, 17, 11};
    const cv::Rect to{21, 1, 17, 11};
    cv::Mat expected = image.clone();
    cv::flip(image(from), expected(to), 0);

    const Stream stream{context()};
    const HostView region = opencv::view(image(from));
    const Result flipped = flip(context(), region);
    CHECK(difference(opencv::mat(flipped.picture), expected(to)) == 0);

    const Frame frame{context(), region.desc};
    upload(stream, flipped.picture, frame);
    download(stream, frame, opencv::view(image(to)));
    CHECK(difference(image, expected) == 0);
    CHECK(opencv::mat(region).data == image(from).data);
}

TEST_CASE("opencv: scale and convert agree with resize and cvtColor") {
    const cv::Mat bgr = noise(61, 47, CV_8UC3);
    cv::Mat expected;
    cv::resize(bgr, expected, {40, 29}, 0, 0, cv::INTER_LINEAR);
    const Result small = scale(context(), opencv::view(bgr), {Format::bgr24, 40, 29});
    CHECK(difference(opencv::mat(small.picture), expected) <= 1);

    const auto [format, code] =
        GENERATE(table<Format, int>({{Format::nv12, cv::COLOR_YUV2BGR_NV12},
                                     {Format::yuv420p, cv::COLOR_YUV2BGR_I420},
                                     {Format::yuyv422, cv::COLOR_YUV2BGR_YUY2}}));
    const cv::Mat yuv = noise(48, 36, format == Format::yuyv422 ? CV_8UC2 : CV_8UC1);
    cv::cvtColor(yuv, expected, code);
    const HostView view = opencv::view(yuv, format);
    const Result colours =
        convert(context(), view, view.desc.with_format(Format::bgr24), {Filter::nearest});
    CHECK(difference(opencv::mat(colours.picture), expected) <= 1);
    CHECK(difference(opencv::mat(view), yuv) == 0);
}

TEST_CASE("opencv: gray is cvtColor's, at any size") {
    const cv::Mat bgr = noise(GENERATE(16, 1280), 2, CV_8UC3);
    cv::Mat expected;
    cv::cvtColor(bgr, expected, cv::COLOR_BGR2GRAY);
    const HostView view = opencv::view(bgr);
    for (const FrameDesc& gray : {opencv::view(expected).desc, view.desc.with_format(Format::gray),
                                  result_of(view.desc, {.format = Format::gray})}) {
        const Result made = convert(context(), view, gray);
        CHECK(difference(opencv::mat(made.picture), expected) <= 1);
    }
}

TEST_CASE("opencv: warps agree, as far as its positions in 32nds of a pixel allow") {
    cv::Mat image = noise(64, 48, CV_8UC3);
    cv::GaussianBlur(image, image, {}, 1.5);
    const HostView view = opencv::view(image);
    const WarpOptions clamped{.edge = WarpEdge::clamp};
    const auto warped = [&](const cv::Mat& matrix) {
        const Homography own = Homography::from_opencv({matrix.ptr<double>(), matrix.total()});
        const Result result = warp(context(), view, view.desc, own, clamped);
        return opencv::mat(result.picture).clone();
    };
    cv::Mat expected;
    const cv::Mat turn = cv::getRotationMatrix2D({20, 30}, 25, 1.2);
    cv::warpAffine(image, expected, turn, image.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    CHECK(difference(warped(turn), expected) <= 2);
    const cv::Mat tilt{cv::Matx33d{1.1, 0.2, -3, 0.1, 0.9, 2, 0.002, 0.001, 1}};
    cv::warpPerspective(image, expected, tilt, image.size(), cv::INTER_LINEAR,
                        cv::BORDER_REPLICATE);
    CHECK(difference(warped(tilt), expected) <= 2);

    cv::Mat map(48, 64, CV_32FC2);
    cv::randu(map, -5, 60);
    cv::remap(image, expected, map, {}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    map += cv::Scalar::all(0.5);
    const Result mapped =
        remap(context(), view, opencv::view(map, Format::f32x2), view.desc, clamped);
    CHECK(difference(opencv::mat(mapped.picture), expected) <= 2);
}

TEST_CASE("opencv: the documented options match Ultralytics' letterbox and blobFromImage") {
    // At a width of 128 the height becomes 26.5, which Ultralytics rounds to 26.
    const cv::Mat bgr = noise(GENERATE(90, 31, 128), 53, CV_8UC3);
    const auto tensor = [&](const TensorOptions& options) {
        const TensorResult made =
            to_tensor(context(), opencv::view(bgr), {64, 64, 1, TensorLayout::nhwc}, options);
        return opencv::mat(made.values).clone();
    };
    const auto in_rgb = [](const cv::Mat& source) {
        cv::Mat picture;
        cv::cvtColor(source, picture, cv::COLOR_BGR2RGB);
        picture.convertTo(picture, CV_32F);
        return picture;
    };
    const double gain = 64.0 / std::max(bgr.cols, bgr.rows);
    cv::Mat boxed;
    cv::resize(bgr, boxed, {cvRound(bgr.cols * gain), cvRound(bgr.rows * gain)});
    const cv::Size spare = cv::Size{64, 64} - boxed.size();
    cv::copyMakeBorder(boxed, boxed, spare.height / 2, (spare.height + 1) / 2, spare.width / 2,
                       (spare.width + 1) / 2, cv::BORDER_CONSTANT, cv::Scalar::all(114));
    CHECK(difference(tensor({.filter = Filter::bilinear,
                             .antialias = false,
                             .fit = Fit::letterbox,
                             .pad = 114}) *
                         255,
                     in_rgb(boxed)) <= 1);

    // blobFromImage(image, 1 / 58.0, size, {124, 116, 104}, true), step by step.
    cv::Mat stretched;
    cv::resize(bgr, stretched, {64, 64});
    CHECK(difference(tensor({.filter = Filter::bilinear,
                             .antialias = false,
                             .mean = {124 / 255.0, 116 / 255.0, 104 / 255.0},
                             .std_dev = {58 / 255.0, 58 / 255.0, 58 / 255.0}}) *
                         58,
                     in_rgb(stretched) - cv::Scalar{124, 116, 104}) <= 1);

    // Without swapRB, its mean is B, G, R.
    stretched.convertTo(stretched, CV_32F);
    CHECK(difference(tensor({.filter = Filter::bilinear,
                             .antialias = false,
                             .order = ChannelOrder::bgr,
                             .mean = {104 / 255.0, 116 / 255.0, 124 / 255.0},
                             .std_dev = {58 / 255.0, 58 / 255.0, 58 / 255.0}}) *
                         58,
                     stretched - cv::Scalar{124, 116, 104}) <= 1);
}

TEST_CASE("opencv: planes and pictures, and what is refused") {
    const HostFrame frames{{Format::p010le, 5, 3, 2}};
    const cv::Mat chroma = opencv::plane(frames, 1, 1);
    CHECK(chroma.type() == CV_16UC2);
    CHECK(chroma.size() == cv::Size{3, 2});
    CHECK(static_cast<const void*>(chroma.dataend) == std::to_address(frames.bytes().end()));

    CHECK_REFUSED(opencv::mat(frames), "take them one by one");
    CHECK_REFUSED(opencv::plane(frames, 0, 2), "has no picture 2");
    CHECK_REFUSED(opencv::view(cv::Mat{}), "is empty");
    CHECK_REFUSED(opencv::view(noise(4, 4, CV_64FC1)), "no format for a cv::Mat of CV_64FC1");
    CHECK_REFUSED(opencv::view(noise(4, 4, CV_8UC3), Format::rgba), "cannot be rgba");
    CHECK_REFUSED(opencv::view(noise(4, 4, CV_8UC1), Format::nv12), "whole chroma cells");
    CHECK_REFUSED(opencv::view(noise(8, 6, CV_8UC1).colRange(0, 4), Format::yuv420p),
                  "without padding");
}

#endif
