#include "support/catch.hpp"

#include <clframe/clframe.hpp>

namespace {

using namespace clframe;
using enum Format;

constexpr TagNumbers hdr10{9, 16, 9};

std::tuple<Matrix, Transfer, Primaries> colors_of(const FrameDesc& desc) {
    return {desc.matrix, desc.transfer, desc.primaries};
}

} // namespace

TEST_CASE("tags: an untagged input gets one guess") {
    const auto [width, height, matrix] =
        GENERATE(table<int, int, Matrix>({{720, 576, Matrix::bt601},
                                          {1279, 576, Matrix::bt601},
                                          {1280, 536, Matrix::bt709},
                                          {640, 577, Matrix::bt709}}));
    CHECK(completed(nv12, width, height).matrix == matrix);
    CHECK(completed(p010le, width, height, {.transfer = 16}).matrix == Matrix::bt2020);
    CHECK(completed(p010le, width, height, {}, {.transfer = Transfer::hlg}).matrix ==
          Matrix::bt2020);
    CHECK(completed(p010le, width, height, {1, 16}).matrix == Matrix::bt709);
    CHECK(completed(gray, width, height).matrix == Matrix::bt601);
    CHECK(FrameDesc{nv12, width, height}.matrix == Matrix::bt709);
}

TEST_CASE("tags: numbers come back as they came, and names override them") {
    for (const TagNumbers numbers :
         {TagNumbers{5, 6, 5}, {6, 14, 7}, {12, 13, 12}, {7, 17, 22}, {4, 9, 4}}) {
        const FrameDesc desc = completed(yuv420p, 64, 64, numbers);
        CHECK(desc.tag_numbers() == numbers);
        CHECK(result_of(desc, {nv12, 32, 32}).tag_numbers() == numbers);
    }
    CHECK(completed(yuv444p, 8, 8, {12, 2, 9}).matrix == Matrix::bt2020);
    CHECK_REFUSED(completed(yuv444p, 8, 8, {12}), "derived from the primaries");
    CHECK_REFUSED(completed(yuv444p, 8, 8, {14}), "the number 14");
    CHECK(completed(yuv444p, 8, 8, {14}, {.matrix = Matrix::bt2020}).tag_numbers().matrix == 9);
    CHECK(completed(rgb24, 8, 8, {0, 13, 1}).transfer == Transfer::srgb);
    CHECK(completed(nv12, 8, 8, {1, 17}, {.transfer = Transfer::srgb}).tag_numbers().transfer ==
          13);
    CHECK(peak_of(4000, 1000) == 4000);
    CHECK(peak_of(65535, 1000) == 1000);
    CHECK(!peak_of(0, 0));
}

TEST_CASE("tags: a result has its source's light, unless that would be shown wrongly") {
    const FrameDesc film = completed(p010le, 3840, 2160, hdr10, {.peak_nits = 4000});
    constexpr std::tuple video{Matrix::bt709, Transfer::bt709, Primaries::bt709};
    constexpr std::tuple picture{Matrix::bt709, Transfer::srgb, Primaries::bt709};
    CHECK(result_of(film) == film);
    CHECK(result_of(film, {rgb48le}).peak_nits == 4000);
    CHECK(colors_of(result_of(film, {nv12})) == video);
    CHECK(!result_of(film, {nv12}).peak_nits);
    CHECK(colors_of(result_of(film, {rgb24})) == picture);
    CHECK(colors_of(result_of(film, {.format = rgb48le, .medium = Medium::plain_picture})) ==
          picture);
    CHECK(colors_of(result_of(film, {.format = rgbf32le, .medium = Medium::tensor})) == picture);
    CHECK(result_of(film, {.format = nv12, .tags = {.transfer = Transfer::pq}}) ==
          film.with_format(nv12));
    CHECK(result_of(completed(yuv420p, 64, 64, {9, 18, 9}), {nv12}).transfer == Transfer::hlg);

    const FrameDesc photo = completed(rgb24, 64, 64, {0, 13, 12});
    CHECK(result_of(photo, {.medium = Medium::tagged_picture}).primaries == Primaries::p3);
    for (const Medium medium : {Medium::plain_picture, Medium::tensor, Medium::raw_video}) {
        CHECK(colors_of(result_of(photo, {.medium = medium})) == picture);
    }
    CHECK(result_of(completed(nv12, 64, 64, {1, 1, 1}), {rgb24}).transfer == Transfer::bt709);
    CHECK(result_of(photo, {gray}).matrix == Matrix::bt601);
    CHECK(result_of(photo, {nv12}).matrix == Matrix::bt709);
}

TEST_CASE("tags: an RGB result has full range, except in raw video") {
    const FrameDesc narrow = completed(rgb24, 64, 64, {}, {.range = Range::limited});
    CHECK(result_of(narrow).effective_range() == Range::full);
    CHECK(result_of(narrow, {.tags = {.range = Range::limited}}) == narrow);
    CHECK(result_of(narrow, {.medium = Medium::raw_video}) == narrow);
}

TEST_CASE("tags: a y4m that crosses the line gets the matrix that players guess") {
    const FrameDesc hd = completed(yuv420p, 1280, 720);
    const auto matrix = [&](int width, int height, Medium medium, Tags tags = {}) {
        return result_of(hd, {{}, width, height, tags, medium}).matrix;
    };
    CHECK(matrix(640, 360, Medium::y4m) == Matrix::bt601);
    CHECK(matrix(1280, 536, Medium::y4m) == Matrix::bt709);
    CHECK(matrix(640, 360, Medium::y4m, {.matrix = Matrix::bt709}) == Matrix::bt709);
    CHECK(matrix(640, 360, Medium::memory) == Matrix::bt709);
}

TEST_CASE("tags: a result is upright, and keeps its fields while it is video") {
    const FrameDesc phone = completed(nv12, 64, 32, {}, {.orientation = Orientation::rotate_90});
    CHECK(phone.resized(8, 4).orientation == Orientation::rotate_90);
    CHECK(result_of(phone) == FrameDesc{nv12, 32, 64, 1, Matrix::bt601});
    CHECK(result_of(phone) == phone.upright());
    CHECK(result_of(phone, {.tags = {.orientation = Orientation::rotate_90}}) == phone);
    CHECK(flipped(phone).orientation == Orientation::upright);
    CHECK(rotated(phone) == phone.upright());

    const FrameDesc fields = completed(nv12, 64, 32, {}, {.scan = Scan::bottom_first});
    CHECK(result_of(fields, {yuv422p, 32, 16}).scan == Scan::bottom_first);
    CHECK(result_of(fields, {rgb24}).scan == Scan::progressive);
    CHECK(result_of(fields.with_tags({.orientation = Orientation::rotate_180})).scan ==
          Scan::progressive);

    // FFmpeg's matrix for a clockwise quarter turn.
    CHECK(orientation_of(std::array{0, 65536, 0, -65536, 0, 0, 0, 0, 1 << 30}) ==
          Orientation::rotate_90);
    for (int number = 0; number < 8; ++number) {
        const auto orientation = static_cast<Orientation>(number);
        CHECK(orientation_of(display_matrix(orientation)) == orientation);
        CHECK(parse_orientation(to_string(orientation)) == orientation);
    }
}

TEST_CASE("tags: == compares meaning") {
    const FrameDesc video{nv12, 8, 8};
    CHECK(video == video.with_tags({.range = Range::limited}));
    CHECK(completed(nv12, 8, 8, {5}) == completed(nv12, 8, 8, {6}));
    CHECK(FrameDesc{rgb24, 8, 8} ==
          FrameDesc{rgb24, 8, 8, 1, Matrix::bt601, Range::full, Siting::center});
    for (const Tags& tags : {Tags{.matrix = Matrix::bt601},
                             {.range = Range::full},
                             {.siting = Siting::center},
                             {.transfer = Transfer::pq},
                             {.primaries = Primaries::p3},
                             {.scan = Scan::top_first},
                             {.orientation = Orientation::rotate_180}}) {
        CHECK(video != video.with_tags(tags));
    }
    CHECK(completed(nv12, 8, 8, {1, 17}) != completed(nv12, 8, 8, {1}));
    CHECK(completed(p010le, 8, 8, hdr10) != completed(p010le, 8, 8, hdr10, {.peak_nits = 400}));
}
