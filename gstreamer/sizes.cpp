#include "sizes.hpp"

#include "owned.hpp"

#include <clframe/frame_desc.hpp>

#include <algorithm>
#include <cmath>

namespace clframe::gst {
namespace {

constexpr const char* aspect_field = "pixel-aspect-ratio";

struct Fraction {
    int numerator;
    int denominator;

    [[nodiscard]] double value() const { return 1.0 * numerator / denominator; }
};

int nearest_side(const GstStructure* allowed, const char* field, int side) {
    const Owned<GstStructure> trial{gst_structure_copy(allowed)};
    gst_structure_fixate_field_nearest_int(trial.get(), field, side);
    gst_structure_get_int(trial.get(), field, &side);
    return side;
}

Fraction nearest_aspect(const GstStructure* allowed, Fraction aspect) {
    if (gst_structure_has_field(allowed, aspect_field) != FALSE) {
        const Owned<GstStructure> trial{gst_structure_copy(allowed)};
        gst_structure_fixate_field_nearest_fraction(trial.get(), aspect_field, aspect.numerator,
                                                    aspect.denominator);
        gst_structure_get_fraction(trial.get(), aspect_field, &aspect.numerator,
                                   &aspect.denominator);
    }
    return aspect;
}

/// A side that changes is made even, as encoders need.
int rounded_side(double side, int input_side) {
    return std::abs(side - input_side) < 0.5
               ? input_side
               : 2 * static_cast<int>(std::clamp(std::round(side / 2), 1.0, max_side / 2.0));
}

} // namespace

bool has_shape(int width, int height, double ratio) {
    return std::abs(width - height * ratio) <= std::max(ratio, 1.0) + 1e-6;
}

void fixate_size(const GstVideoInfo& input, GstStructure* output) {
    const Fraction own{input.par_n, input.par_d};
    Fraction aspect = nearest_aspect(output, own);
    const double ratio = own.value() / aspect.value() * input.width / input.height;

    int height = nearest_side(output, "height", input.height);
    const int wanted_width = rounded_side(height * ratio, input.width);
    const int width = nearest_side(output, "width", wanted_width);
    if (width != wanted_width) {
        height = nearest_side(output, "height", rounded_side(width / ratio, input.height));
    }

    Fraction exact{};
    if (!has_shape(width, height, ratio) &&
        gst_util_fraction_multiply(own.numerator, own.denominator, input.width * height,
                                   input.height * width, &exact.numerator,
                                   &exact.denominator) != FALSE) {
        aspect = nearest_aspect(output, exact);
    }
    gst_structure_set(output, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height,
                      aspect_field, GST_TYPE_FRACTION, aspect.numerator, aspect.denominator,
                      nullptr);
}

} // namespace clframe::gst
