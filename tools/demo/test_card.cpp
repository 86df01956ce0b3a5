// Writes the demo's input to standard output: a second of 1080p y4m, with colour bars above a
// tinted, moving zone plate, on which aliasing is easy to see.

#include <array>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <numbers>
#include <string>

namespace {

constexpr int width = 1920;
constexpr int height = 1080;
constexpr int frames = 25;

/// Y, U and V of the 75% bars in limited-range BT.709.
constexpr std::array<std::array<int, 3>, 8> bars{{{180, 128, 128},
                                                  {168, 44, 136},
                                                  {145, 147, 44},
                                                  {133, 63, 52},
                                                  {63, 193, 204},
                                                  {51, 109, 212},
                                                  {28, 212, 120},
                                                  {16, 128, 128}}};

int sample(std::size_t component, int x, int y, int frame) {
    if (y < height / 4) {
        return bars[static_cast<std::size_t>(x) * bars.size() / width][component];
    }
    if (component != 0) {
        return component == 1 ? 88 + 80 * x / width : 178 - 80 * y / height;
    }
    const double across = x - width / 2.0;
    const double down = y - height * 5 / 8.0;
    const double turns = (across * across + down * down) / (2.5 * width) - 1.0 * frame / frames;
    return static_cast<int>(126 + 100 * std::cos(2 * std::numbers::pi * turns));
}

} // namespace

int main() {
    std::cout << "YUV4MPEG2 W" << width << " H" << height << " F25:1 Ip A1:1 C420jpeg\n";
    for (int frame = 0; frame < frames; ++frame) {
        std::string bytes = "FRAME\n";
        for (std::size_t component = 0; component < 3; ++component) {
            const int step = component == 0 ? 1 : 2;
            for (int y = 0; y < height; y += step) {
                for (int x = 0; x < width; x += step) {
                    bytes += static_cast<char>(sample(component, x, y, frame));
                }
            }
        }
        std::cout << bytes;
    }
    return std::cout.flush() ? 0 : 1;
}
