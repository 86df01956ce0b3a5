// A camera-analytics server's work on one instant: three cameras into a detector's tensor, its
// boxes back to the frames, an aligned crop of each face, and then the faces hidden and outlined.

#include <clframe/clframe.hpp>

#include <cmath>
#include <iostream>

namespace {

using namespace clframe;

constexpr int side = 320;
constexpr int face_side = 112;

/// Stands for a decoder: a gray scene with a bright square, which will pass for a face.
Frame capture(const Stream& stream, int width, int height) {
    Frame frame{stream.context(), {Format::nv12, width, height}};
    fill(stream, frame, Color::rgb(0.2, 0.2, 0.2));
    const DrawItem face{{width / 2, height / 4, height / 3, height / 3}, Color::rgb(1, 0.8, 0.7)};
    draw(stream, frame, {&face, 1});
    return frame;
}

/// A model's answer, in positions of its own input.
struct Detection {
    Point top_left{side, side};
    Point bottom_right;
    std::array<Point, 2> eyes{};
};

/// Stands for the model: finds the bright pixels of one slot's red channel.
Detection detect(const Stream& stream, const Tensor& slot) {
    std::vector<float> values(std::size_t{3} * side * side);
    download(stream, slot, std::as_writable_bytes(std::span{values}));
    Detection found;
    auto& [low, high, eyes] = found;
    auto value = values.begin();
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            if (*value++ > 0.6F) {
                low = {std::fmin(low.x, x), std::fmin(low.y, y)};
                high = {std::fmax(high.x, x + 1), std::fmax(high.y, y + 1)};
            }
        }
    }
    const double size = high.x - low.x;
    eyes = {{{low.x + 0.3 * size, low.y + 0.35 * size}, {low.x + 0.7 * size, low.y + 0.45 * size}}};
    return found;
}

Rect in_frame(const Detection& found, const Placement& placement) {
    const auto whole = [](double position) { return static_cast<int>(std::lround(position)); };
    const Point low = placement.frame_point(found.top_left);
    const Point high = placement.frame_point(found.bottom_right);
    return {whole(low.x), whole(low.y), whole(high.x - low.x), whole(high.y - low.y)};
}

} // namespace

int main() try {
    const Context context;
    const Stream stream{context};
    const std::vector<TensorItem> cameras{
        {capture(stream, 1920, 1080)}, {capture(stream, 1280, 720)}, {capture(stream, 640, 480)}};
    const Tensor batch{context, {.width = side, .height = side, .count = 3}};
    const std::vector<Placement> placements =
        to_tensor(stream, cameras, batch,
                  {.filter = Filter::bilinear, .fit = Fit::letterbox, .pad = 114})
            .placements;

    // The recogniser wants the eyes at these positions.
    constexpr std::array<Point, 2> wanted{{{38.3, 51.7}, {73.5, 51.5}}};
    std::vector<TensorItem> faces;
    std::vector<Rect> boxes;
    for (std::size_t i = 0; i < cameras.size(); ++i) {
        const Detection found = detect(stream, batch[static_cast<int>(i)]);
        const std::array eyes{placements[i].frame_point(found.eyes[0]),
                              placements[i].frame_point(found.eyes[1])};
        faces.push_back(
            {.frame = cameras[i].frame, .matrix = Homography::similarity(eyes, wanted)});
        boxes.push_back(in_frame(found, placements[i]));
    }
    const Tensor aligned{context, {.width = face_side, .height = face_side, .count = 3}};
    to_tensor(stream, faces, aligned, {.filter = Filter::bilinear});

    // The stream runs in order, so the crops are taken before the faces are hidden.
    std::vector<float> crop(std::size_t{3} * face_side * face_side);
    for (std::size_t i = 0; i < cameras.size(); ++i) {
        const Frame& frame = cameras[i].frame;
        const DrawItem outline{boxes[i], Color::rgb(0, 1, 0), 2};
        blur_rects(stream, frame, {&boxes[i], 1}, {.sigma = 12});
        draw(stream, frame, {&outline, 1});
        download(stream, aligned[static_cast<int>(i)], std::as_writable_bytes(std::span{crop}));
        std::cout << to_string(frame.desc()) << ": a face at " << boxes[i].x << ',' << boxes[i].y
                  << ", with red " << std::lround(255 * crop[52 * face_side + 56])
                  << " between its eyes\n";
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
