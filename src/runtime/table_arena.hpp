#pragma once

#include "runtime/buffer.hpp"

#include <deque>
#include <optional>
#include <vector>

namespace clframe::detail {

using SharedWords = std::shared_ptr<const std::vector<std::int32_t>>;

struct TablePlace {
    const Buffer* buffer = nullptr;
    int at = 0; ///< In words; a multiple of 16.
};

/// One stream's device memory for tables that may change with every call. It fills up and then
/// starts over, which is safe because the queue runs in order.
class TableArena {
public:
    [[nodiscard]] std::optional<TablePlace> find(const SharedWords& words) const;

    /// Allocates only the first time, and for a table larger than any before.
    TablePlace reserve(const Context& context, std::size_t words);

    void remember(const SharedWords& words, const TablePlace& place);

private:
    struct Resident {
        SharedWords words;
        int at;
    };

    BufferPtr buffer_;
    std::size_t used_words_ = 0;
    std::deque<Resident> residents_;
};

} // namespace clframe::detail
