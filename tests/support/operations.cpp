#include "support/operations.hpp"

#include "support/catch.hpp"
#include "support/reference_alpha.hpp"

#include <clframe/clframe.hpp>

#include <cmath>

namespace test {

using namespace clframe;

Operation moving(Motion motion) {
    const bool quarter = motion == Motion::turn90 || motion == Motion::turn270;
    return {quarter ? "rotate" : "mirror",
            [motion](const Stream& stream, const Frame& from, const Frame& to) {
                const bool down = motion == Motion::flip_down || motion == Motion::mirror_down;
                const Axis axis = down ? Axis::vertical : Axis::horizontal;
                if (motion == Motion::flip_down || motion == Motion::flip_across) {
                    return flip(stream, from, to, {axis});
                }
                if (motion == Motion::mirror_down || motion == Motion::mirror_across) {
                    return mirror(stream, from, to, {axis});
                }
                const int quarters =
                    1 + static_cast<int>(motion) - static_cast<int>(Motion::turn90);
                return motion == Motion::copy ? copy(stream, from, to)
                                              : rotate(stream, from, to, {90 * quarters});
            }};
}

void check_move(const FrameDesc& desc, Motion motion, Spacing spacing) {
    CAPTURE(motion);
    const Picture source = Picture{desc, Pattern::noise, 1}.cleaned();
    check_exact(run_everywhere(moving(motion), source, moved_desc(desc, motion), {spacing}),
                reference_move(source, motion));
}

Operation inverting() {
    return {"invert", [](const Stream& stream, const Frame& from, const Frame& to) {
                return invert(stream, from, to);
            }};
}

Picture noise(const FrameDesc& desc, std::uint32_t seed) {
    return Picture{desc, Pattern::noise, seed}.cleaned();
}

void check_warped(const Picture& source, const Picture& result, const Positions& positions,
                  const WarpOptions& options) {
    const auto filtered = [&](const Picture& picture, const Color& background) {
        WarpOptions own = options;
        own.background = background;
        return reference_warp(picture, result.desc(), positions, own);
    };
    // The background stands in for the source's samples.
    const Pixel outside = converter(source.desc(), {Format::rgbaf32le})(color_codes(
        background_between(source.desc(), result.desc(), options.background), source.desc()));
    const bool is_weighed = keeps_alpha(source.desc(), result.desc());
    const bool flattens =
        source.spelling().has_alpha() && !is_weighed && options.background != Color{};
    const Color background =
        is_weighed || flattens ? Color{Color::Kind::rgb, outside} : options.background;
    check_accuracy(result, reference_alpha(flattens ? flattened(source, background) : source,
                                           result, options.alpha, background, filtered));
}

Exact reference_blurred(const Picture& source, const Picture& result, const BlurOptions& options,
                        const Rect& rect) {
    return reference_alpha(source, result, options.alpha, {},
                           [&](const Picture& picture, const Color& /*background*/) {
                               Exact exact = reference_blur(picture, options, rect);
                               if (picture.desc() == result.desc()) {
                                   return exact;
                               }
                               Picture blurred{picture.desc()};
                               for (std::size_t channel = 0; channel < exact.size(); ++channel) {
                                   blurred.set(channel, exact[channel]);
                               }
                               return reference_resize(blurred, result.desc(), {});
                           });
}

Picture check_warp(const Picture& source, const FrameDesc& destination,
                   const std::vector<Homography>& matrices, const WarpOptions& options,
                   const Conditions& conditions) {
    CAPTURE(to_string(source.desc()), to_string(destination), to_string(options.filter),
            to_string(options.edge), matrices[0].values);
    const auto call = [&](const Stream& stream, const Frame& from, const Frame& to) {
        return warp(stream, from, to, matrices, options);
    };
    Picture result = run_everywhere({"warp", call}, source, destination, conditions);
    check_warped(source, result, positions_of(matrices), options);
    return result;
}

Picture check_remap(const Picture& source, const FrameDesc& destination, const Picture& map,
                    const WarpOptions& options, const Conditions& conditions) {
    CAPTURE(to_string(source.desc()), to_string(destination), to_string(options.filter));
    const auto call = [&](const Stream& stream, const Frame& from, const Frame& to) {
        GuardedFrame positions{stream, map.desc(), conditions.spacing, conditions.seed};
        positions.write(map);
        return remap(stream, from, positions.frame(), to, options);
    };
    Picture result = run_everywhere({"remap", call}, source, destination, conditions);
    check_warped(source, result, positions_of(map), options);
    return result;
}

void check_blur_rects(const Picture& frame, const std::vector<Rect>& rects,
                      const BlurOptions& options, Spacing spacing) {
    const FrameDesc& desc = frame.desc();
    CAPTURE(to_string(desc), options.sigma, options.box, to_string(options.edge));
    const auto blurred = [&](const Picture& before, std::span<const Rect> some) {
        const auto call = [&](const Stream& stream, const Frame& /*from*/, const Frame& to) {
            return blur_rects(stream, to, some, options);
        };
        return run_everywhere({"blur", call, before}, before, desc, {spacing, Path::passes});
    };
    Picture latest = frame;
    for (const Rect& rect : rects) {
        const int left = std::max(rect.x, 0);
        const int top = std::max(rect.y, 0);
        const Rect within{left, top, std::min(rect.x + rect.width, desc.width) - left,
                          std::min(rect.y + rect.height, desc.height) - top};
        const Picture before = std::exchange(latest, blurred(latest, {&rect, 1}));
        check_accuracy(latest, reference_blurred(before, latest, options, within));
    }
    check_exact(blurred(frame, rects), latest.values());
}

Exact reference_draw(const Picture& frame, const std::vector<DrawItem>& items) {
    const FrameDesc& desc = frame.desc();
    Exact expected = frame.values();
    for (const auto& [rect, color, thickness] : items) {
        const Pixel codes = color_codes(color, desc);
        for (int i = 0; i < desc.count * desc.height * desc.width; ++i) {
            const int x = i % desc.width;
            const int y = i / desc.width % desc.height;
            const std::int64_t depth =
                std::min({std::int64_t{x} - rect.x, std::int64_t{rect.x} + rect.width - 1 - x,
                          std::int64_t{y} - rect.y, std::int64_t{rect.y} + rect.height - 1 - y});
            const bool is_drawn = depth >= 0 && (thickness == 0 || depth < thickness);
            for (std::size_t channel = 0; is_drawn && channel < expected.size(); ++channel) {
                const Channel& cell = frame.spelling().channels[channel];
                const int row =
                    i / (desc.width * desc.height) * frame.height(channel) + y / cell.down;
                const int index = row * frame.width(channel) + x / cell.across;
                expected[channel][static_cast<std::size_t>(index)] =
                    frame.spelling().number == 'f' ? codes[channel]
                                                   : std::nearbyint(codes[channel]);
            }
        }
    }
    return expected;
}

void check_draw(const Picture& frame, const std::vector<DrawItem>& items, Spacing spacing) {
    const auto call = [&](const Stream& stream, const Frame& /*from*/, const Frame& to) {
        return draw(stream, to, items);
    };
    check_exact(run_everywhere({"draw", call, frame}, frame, frame.desc(), {spacing}),
                reference_draw(frame, items));
}

Picture check_overlay(const Picture& frame, const HostLayer& layer, const Conditions& conditions) {
    CAPTURE(layer.x, layer.y, to_string(frame.desc().siting));
    const auto call = [&](const Stream& stream, const Frame& from, const Frame& to) {
        return overlay(stream, to, layer.of(from));
    };
    Picture result =
        run_everywhere({"overlay", call, frame}, layer.picture, frame.desc(), conditions);
    check_accuracy(result, reference_overlay(frame, layer));
    return result;
}

Picture check_deinterlace(const Picture& frame, const std::vector<Picture>& around,
                          const DeinterlaceOptions& options, Spacing spacing) {
    CAPTURE(around.size(), options.second_field);
    const auto call = [&](const Stream& stream, const Frame& from, const Frame& to) {
        Neighbors neighbors;
        for (const Picture& picture : around) {
            GuardedFrame guarded{stream, picture.desc(), spacing, 1};
            guarded.write(picture);
            (neighbors.previous ? neighbors.next : neighbors.previous) = guarded.frame();
        }
        return deinterlace(stream, from, neighbors, to, options);
    };
    Picture result =
        run_everywhere({"deinterlace", call}, frame, deinterlaced(frame.desc()), {spacing});
    check_exact(result, reference_deinterlace(frame, around, options));
    return result;
}

Picture lens_map(int width, int height, const FrameDesc& source) {
    Exact positions(2);
    for (int i = 0; i < width * height; ++i) {
        const int row = i / width;
        const double x = (i % width + 0.5) / width - 0.5;
        const double y = (row + 0.5) / height - 0.5;
        const double gain = 0.9 + 0.6 * (x * x + y * y);
        positions[0].push_back((x * gain + 0.5) * source.width);
        positions[1].push_back((y * gain + 0.5) * source.height);
    }
    Picture map{{Format::f32x2, width, height}};
    map.set(0, positions[0]);
    map.set(1, positions[1]);
    return map;
}

} // namespace test
