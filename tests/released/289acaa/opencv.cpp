// What interop.md shows of OpenCV.

#include "expect.hpp"

#include <clframe/interop/opencv.hpp>

int main() {
    const Context context;
    const cv::Mat photo{8, 8, CV_8UC3, cv::Scalar{10, 20, 30}};
    const HostView face = opencv::view(photo(cv::Rect{2, 1, 4, 4}));
    const Result small = resize(context, face, face.desc.resized(2, 2));
    const cv::Mat shown = opencv::mat(small.picture);
    EXPECT(face.desc.format == Format::bgr24 && shown.at<cv::Vec3b>(1, 1) == cv::Vec3b(10, 20, 30));
    const cv::Mat yuv{6, 4, CV_8UC1, cv::Scalar{128}};
    EXPECT(opencv::view(yuv, Format::nv12).desc == FrameDesc{Format::nv12, 4, 4, 1, Matrix::bt601});
    return failures != 0;
}
