// Prints "254 refused": a pixel, and that an exception crossed from the library with its type.

#include <clframe/clframe.hpp>

#include <iostream>

int main() try {
    using namespace clframe;
    const Context context;
    const unsigned char pixel = 1;
    const Result result = invert(context, ConstHostView::packed({Format::gray, 1, 1}, &pixel, 1));
    std::cout << std::to_integer<int>(result.picture.bytes()[0]);
    validate({});
} catch (const clframe::InvalidArgument&) {
    std::cout << " refused\n";
}
