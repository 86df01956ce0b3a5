// The adapters for cv::Mat.

#include "expect.hpp"

#include <clframe/interop/opencv.hpp>

int main() {
    using namespace clframe;
    const cv::Mat photo(4, 6, CV_8UC3, cv::Scalar{1, 2, 3});
    const HostView face = opencv::view(photo(cv::Rect{1, 1, 2, 2}));
    EXPECT(face.desc.format == Format::bgr24 && face.desc.width == 2 && face.desc.height == 2);
    EXPECT(face.planes[0].data == photo.ptr(1, 1) && face.planes[0].pitch_bytes == 18);
    EXPECT(opencv::view(photo, Format::rgb24).desc.format == Format::rgb24);
    EXPECT(opencv::view(cv::Mat(1, 1, CV_8UC1)).desc.format == Format::gray);
    EXPECT(opencv::view(cv::Mat(1, 1, CV_8UC4)).desc.format == Format::bgra);
    EXPECT(opencv::view(cv::Mat(1, 1, CV_16UC1)).desc.format == Format::gray16le);
    EXPECT(opencv::view(cv::Mat(1, 1, CV_16UC3)).desc.format == Format::u16x3);
    EXPECT(opencv::view(cv::Mat(1, 1, CV_32FC1)).desc.format == Format::f32x1);
    EXPECT(opencv::view(cv::Mat(1, 1, CV_32FC3)).desc.format == Format::f32x3);
    EXPECT(opencv::view(cv::Mat(3, 2, CV_8UC1), Format::nv12).desc == FrameDesc{Format::nv12, 2, 2, 1, Matrix::bt601});
    EXPECT_THROWS(InvalidArgument, opencv::view(cv::Mat{}));

    const HostFrame pair = frozen::host_holding({Format::nv12, 2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
    EXPECT(opencv::mat(face).at<cv::Vec3b>(1, 1) == cv::Vec3b{1, 2, 3});
    EXPECT(opencv::mat(pair).rows == 3 && opencv::mat(pair, 1).at<uchar>(2, 1) == 12);
    EXPECT(opencv::plane(pair, 1).at<cv::Vec2b>(0, 0) == cv::Vec2b{5, 6});
    EXPECT(opencv::plane(pair, 0, 1).at<uchar>(1, 0) == 9);
    return frozen::failures != 0;
}
