#include "plan/plan.hpp"

#include "util/integers.hpp"

namespace clframe::detail {

Geometry Geometry::of_one_picture() const {
    const auto one = [](FrameDesc desc) {
        desc.peak_nits.reset();
        return desc.with_count(1);
    };
    const auto if_any = [&](const std::optional<FrameDesc>& desc) {
        return desc ? std::optional{one(*desc)} : std::nullopt;
    };
    return {one(destination),  one(source), if_any(second), if_any(third),
            keeps_destination, lowers_peak, follows_peak};
}

Pass grouped_pass(Program program, std::size_t most_items, const Conditions& conditions) {
    const std::size_t group_size =
        program.shape == Shape::cpu ? 1 : conditions.group_size(most_items);
    program.group_size = static_cast<int>(group_size);
    return {std::move(program), group_size};
}

int Plan::add_intermediate(const FrameDesc& desc) {
    intermediates.push_back(desc.with_count(1));
    return first_intermediate + static_cast<int>(intermediates.size()) - 1;
}

void Plan::append(Plan other, const PassFrames& frames) {
    for (Pass& pass : other.passes) {
        for (int& frame : pass.frames) {
            if (frame >= first_intermediate) {
                frame += static_cast<int>(intermediates.size());
            } else if (frame != no_frame) {
                frame = frames[to_size(frame)];
            }
        }
        passes.push_back(std::move(pass));
    }
    intermediates.insert(intermediates.end(), other.intermediates.begin(),
                         other.intermediates.end());
    spare = other.spare ? other.spare : spare;
    fit = other.fit ? other.fit : fit;
}

int Plan::append_intermediate(const FrameDesc& made, Plan other, int source) {
    const int number = add_intermediate(made);
    append(std::move(other), from_to(source, number));
    return number;
}

} // namespace clframe::detail
