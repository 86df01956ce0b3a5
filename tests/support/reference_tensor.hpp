#pragma once

#include <clframe/tensor.hpp>

#include "support/picture.hpp"

namespace test {

/// Checks one slot of a tensor's storage against docs/tensor.md, for the first picture of `source`
/// unless `picture` says otherwise.
void check_slot(const Picture& storage, int slot, const Picture& source,
                const std::optional<clframe::Rect>& box, const clframe::TensorOptions& options,
                int picture = 0);

} // namespace test
