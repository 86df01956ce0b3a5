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
