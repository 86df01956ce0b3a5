// Draws a mask with a kernel of one's own, and brightens a picture where the mask is set.

#include <clframe/clframe.hpp>

#include <iomanip>
#include <iostream>

int main(int argc, char** argv) try {
    using namespace clframe;
    if (argc != 2) {
        std::cerr << "Give the path of disc.cl\n";
        return 2;
    }
    constexpr int side = 11;
    const Context context;
    const Stream stream{context};
    const Frame picture{context, {.format = Format::gray, .width = side, .height = side}};
    const Frame mask{context, picture.desc()};

    const Kernel disc{context, argv[1], "disc"};
    const int radius = 4;
    launch(stream, disc, {.items = {side, side, 1}}, {mask, radius});

    fill(stream, picture, Color::codes(50));
    transform(stream, picture, picture,
              {.function = "a * gain", .parameters = {{"gain", 3.0F}}, .mask = mask});

    const HostFrame result{picture.desc()};
    download(stream, picture, result);
    int printed = 0;
    for (const std::byte sample : result.bytes()) {
        std::cout << std::setw(4) << std::to_integer<int>(sample)
                  << (++printed % side == 0 ? "\n" : "");
    }
} catch (const clframe::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
