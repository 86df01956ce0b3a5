#include <clframe/clframe.hpp>

#include "support/catch.hpp"
#include "support/picture.hpp"

using namespace clframe;

TEST_CASE("formats: sizes agree with the tests' own reading of each name") {
    for (const FormatInfo& info : all_formats()) {
        CAPTURE(info.name);
        const FrameDesc desc{info.format, 7, 5, 3};
        CHECK(desc.packed_bytes() == test::Picture{desc}.bytes().size());
        CHECK(parse_format(info.name) == info.format);
    }
}

TEST_CASE("formats: names take any case and the common aliases") {
    CHECK(parse_format("NV12") == Format::nv12);
    CHECK(parse_format("I420") == Format::yuv420p);
    CHECK(parse_format("p010") == Format::p010le);
    CHECK(parse_matrix("BT601") == Matrix::bt601);
    CHECK_REFUSED(parse_format("nv13"), "unknown format 'nv13'; choose from gray,");
    CHECK_REFUSED(parse_siting(""), "choose from left, center, topleft");
}

TEST_CASE("formats: the range defaults by family") {
    const FrameDesc full{.format = Format::nv12, .width = 2, .height = 2, .range = Range::full};
    CHECK(FrameDesc{Format::nv12}.effective_range() == Range::limited);
    CHECK(FrameDesc{Format::gray}.effective_range() == Range::full);
    CHECK(full.with_format(Format::p010le).effective_range() == Range::full);
    CHECK(full.with_format(Format::rgb24).with_format(Format::nv12).effective_range() ==
          Range::limited);
}

TEST_CASE("formats: descriptions are checked, and sizes do not overflow") {
    CHECK_REFUSED(validate({Format::nv12, 0, 2}), "width 0 is not between 1 and 32768");
    CHECK_REFUSED(validate({Format::nv12, 2, max_side + 1}), "height 32769");
    CHECK_REFUSED(validate({Format::nv12, 2, 2, -1}), "count -1");
    CHECK(FrameDesc{Format::f32x4, max_side, max_side, 1024}.packed_bytes() == std::size_t{1}
                                                                                   << 44U);
}
