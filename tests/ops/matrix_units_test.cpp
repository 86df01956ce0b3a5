// The tiled sampler on matrix units. A device that has none runs their portable twin here, so only
// NVIDIA's GPUs test the instructions themselves.

#include "runtime/access.hpp"
#include "runtime/context_state.hpp"
#include "support/catch.hpp"
#include "support/guarded_frame.hpp"
#include "support/harness.hpp"

using namespace clframe;
using namespace test;
using enum Format;

namespace {

struct Sizes {
    int width;
    int height;
    int new_width;
    int new_height;
};

/// Several tiles each way, less than one panel, and ratios that take one step or many.
constexpr std::array all_sizes{Sizes{701, 150, 487, 71}, Sizes{90, 22, 643, 50}, Sizes{9, 7, 5, 3},
                               Sizes{400, 130, 133, 43}};

Context with_matrix_units() {
    Context opened{context().device(), {.disk_cache = false}};
    detail::Access::state(opened).quirks.has_matrix_units = true;
    return opened;
}

/// Checks the general kernels' bytes, and the guard bytes.
void check_matrices(const Context& with_units, const Operation& operation, const Picture& source,
                    const FrameDesc& destination, Spacing spacing = Spacing::aligned) {
    CAPTURE(to_string(source.desc()), to_string(destination));
    const auto run = [&](const Stream& stream, std::string_view kernel, std::uint32_t seed) {
        GuardedFrame input{stream, source.desc(), spacing, seed};
        const GuardedFrame output{stream, destination, spacing, ~seed};
        input.write(source);
        check_contains(std::string{operation.run(stream, input.frame(), output.frame()).kernel()},
                       std::string{kernel});
        return output.read().bytes();
    };
    const bool are_equal = run(Stream{with_units, {.shape = Shape::gpu}}, "matrix", 1) ==
                           run(Stream{context(), {.shape = Shape::general}}, "general", 2);
    CHECK(are_equal);
}

void check_sizes(FrameDesc from, Format to, const ResizeOptions& options = {},
                 Spacing spacing = Spacing::aligned) {
    const Context opened = with_matrix_units();
    for (const auto& [width, height, new_width, new_height] : all_sizes) {
        const Picture source{from.resized(width, height).with_count(2),
                             width == 90 ? Pattern::extremes : Pattern::noise, 1};
        check_matrices(opened, resizing(options), source, {to, new_width, new_height, 2}, spacing);
    }
}

} // namespace

TEST_CASE("matrix units: bytes and deeper samples, in planes and interleaved", "[pixels]") {
    check_sizes({nv12}, nv12, {.filter = Filter::lanczos});
    check_sizes({rgb24}, rgb24, {}, Spacing::samples);
}

TEST_CASE("matrix units: several feeds, borders, turns and alpha", "[pixels][thorough]") {
    check_sizes({p010le}, p010le);
    check_sizes({yuv420p}, gbrp, {.fit = Fit::letterbox});
    FrameDesc turned{rgb24};
    turned.orientation = Orientation::rotate_180;
    check_sizes(turned, nv12);
    check_sizes({bgra}, bgra);
}

TEST_CASE("matrix units: matches and blurs", "[pixels][thorough]") {
    check_sizes({rgb24}, rgb24, {.match = Match::pillow});
    const Picture source{{gray, 333, 70}, Pattern::noise, 1};
    const Context opened = with_matrix_units();
    for (const double sigma : {1.3, 8.0, 30.0}) {
        const auto call = [&](const Stream& stream, const Frame& from, const Frame& to) {
            return blur(stream, from, to, {.sigma = sigma});
        };
        check_matrices(opened, {"blur", call}, source, source.desc());
    }
}
