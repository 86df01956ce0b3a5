#pragma once

#include <clframe/resize.hpp>

#include <functional>
#include <string>
#include <vector>

namespace bench {

/// One piece of work, for one picture.
struct Case {
    std::string name;
    clframe::FrameDesc source;
    clframe::FrameDesc destination;
    std::function<clframe::Event(const clframe::Stream&, const clframe::Frame&,
                                 const clframe::Frame&)>
        run;
    /// Set for the cases that the peers can do.
    std::optional<clframe::ResizeOptions> resize{};
};

std::vector<Case> all_cases();

} // namespace bench
