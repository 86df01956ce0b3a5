#pragma once

#include "bench/runner.hpp"

namespace bench {

/// An SVG with a bar for each row's share of the copy rate, and one for its best peer's.
std::string chart(const std::string& device, const std::vector<Row>& rows);

} // namespace bench
