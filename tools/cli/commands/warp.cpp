#include <clframe/deinterlace.hpp>
#include <clframe/warp.hpp>

#include "cli/frame_command.hpp"
#include "cli/geometry.hpp"

namespace cli {
namespace {

using namespace clframe;

Homography parse_homography(std::string_view text) {
    const auto n =
        tools::parse_numbers<double>(text, std::ranges::count(text, ',') == 8 ? 9 : 6, ",");
    if (!n) {
        refuse_value(text, "six or nine numbers with commas between them");
    }
    Homography matrix;
    std::ranges::copy(*n, matrix.values.begin());
    (void)matrix.inverse();
    return matrix;
}

class Warp : public CommandWith<WarpOptions> {
    void add_own_options(const OptionGroup& group) override {
        group.value("--homography", "A,B,C,D,E,F[,G,H,I]", matrix_, parse_homography,
                    "From the input's positions to the output's, by rows",
                    Option::Kind::required_value);
        add_size_option(group, size_);
        CommandWith::add_own_options(group);
    }

    void adjust(const Setup& setup, Outcome& outcome) const override {
        const Size size = output_size(window_of(checked_crop(setup.source)), size_, {});
        outcome.made = deinterlaced(setup.source).upright().resized(size.width, size.height);
    }

    [[nodiscard]] bool converts() const override { return true; }

    Events operate(const PipelineFrame& frame) override {
        return {warp(frame.stream, frame.source, frame.destination, matrix_, options())};
    }

    Homography matrix_;
    std::optional<Size> size_;
};

} // namespace

NamedCommand warp_command() {
    return {"warp", "Move every pixel by an affine or a perspective matrix",
            "  clframe warp in.png out.png --homography 1,0.2,0,0,1,0 --size 800x600\n",
            std::make_unique<Warp>()};
}

} // namespace cli
