#pragma once

// The operations that several tests run.

#include "support/harness.hpp"
#include "support/reference_samples.hpp"

namespace test {

Operation moving(Motion motion);
Operation inverting();

/// run_everywhere() and check_exact() for a move of noise.
void check_move(const clframe::FrameDesc& desc, Motion motion, Spacing spacing);

} // namespace test
