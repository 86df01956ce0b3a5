#include "support/operations.hpp"

#include "support/catch.hpp"

#include <clframe/clframe.hpp>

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

} // namespace test
