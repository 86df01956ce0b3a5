#pragma once

#include <clframe/resize.hpp>

#include <string>
#include <vector>

namespace bench {

/// One piece of work, for one picture.
struct Case {
    std::string name;
    clframe::FrameDesc source;
    clframe::FrameDesc destination;
    clframe::ResizeOptions options;
};

std::vector<Case> all_cases();

} // namespace bench
