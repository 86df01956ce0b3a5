#pragma once

#include <clframe/convert.hpp>
#include <clframe/tags.hpp>

#include <vector>

namespace cli {

using Events = std::vector<clframe::Event>;

/// A frame between two calls, which is allocated when it is first needed.
class Intermediate {
public:
    Intermediate() = default;
    explicit Intermediate(const clframe::FrameDesc& desc) : desc_{desc} {}

    [[nodiscard]] const clframe::FrameDesc& desc() const { return desc_; }

    const clframe::Frame& frame(const clframe::Context& context) {
        return frame_ ? *frame_ : frame_.emplace(context, desc_);
    }

    /// `from` if it has this description, and else this frame with `from` converted into it.
    clframe::Frame holding(const clframe::Stream& stream, const clframe::Frame& from,
                           Events& events) {
        using namespace clframe;
        if (from.desc() == desc_) {
            return from;
        }
        FrameDesc lit = desc_;
        // A destination that names no light would take the codes of any, and then be shown as sRGB.
        if (lit.transfer == Transfer::unspecified && lit.primaries == Primaries::unspecified) {
            const FrameDesc plain =
                result_of(from.desc(), {.format = lit.format, .medium = Medium::plain_picture});
            lit = lit.with_tags(
                {.matrix = lit.matrix, .transfer = plain.transfer, .primaries = plain.primaries});
        }
        events.push_back(convert(stream, from, frame(stream.context()).retagged(lit)));
        return frame(stream.context());
    }

private:
    clframe::FrameDesc desc_;
    std::optional<clframe::Frame> frame_;
};

} // namespace cli
