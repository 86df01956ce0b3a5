#include "bench/chart.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bench {
namespace {

constexpr int left = 350;
constexpr int top = 50;
constexpr int row_height = 24;
constexpr int full_length = 400;
constexpr double longest_share = 1.2;

std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : text) {
        result += c == '&' || c == '<' ? fmt::format("&#{};", int{c}) : std::string{c};
    }
    return result;
}

std::string label(double x, int y, std::string_view text, std::string_view attributes) {
    return fmt::format("<text x='{:.0f}' y='{}' {}>{}</text>\n", x, y, attributes, escaped(text));
}

std::string bar(const Row& row, const Time& time, int y, std::string_view colour,
                std::string_view name) {
    const double share = static_cast<double>(row.bytes) / time.median_s / row.copy_bytes_per_s;
    const double length = std::min(share, longest_share) * full_length;
    return fmt::format("<rect x='{}' y='{}' width='{:.0f}' height='9' fill='{}'/>", left, y, length,
                       colour) +
           label(left + length + 4, y + 8, fmt::format("{:.0f}% {}", share * 100, name),
                 "font-size='10'");
}

} // namespace

std::string chart(const std::string& device, const std::vector<Row>& rows) {
    std::string bars;
    int y = top;
    for (const Row& row : rows) {
        if (row.bytes == 0 || row.name.starts_with("sizes:")) {
            continue;
        }
        bars += label(left - 8, y + 13, row.name, "text-anchor='end'") +
                bar(row, row.time, y, "#1f6feb", "");
        const auto best = std::ranges::min_element(
            row.peers, {}, [](const PeerTime& peer) { return peer.time.median_s; });
        if (best != row.peers.end()) {
            bars += bar(row, best->time, y + 10, "#a8b1bb", best->name);
        }
        y += row_height;
    }
    return fmt::format("<svg xmlns='http://www.w3.org/2000/svg' width='920' height='{}' "
                       "font-family='sans-serif' font-size='12'>\n"
                       "<rect width='100%' height='100%' fill='white'/>\n"
                       "<path d='M{} {}V{}' stroke='#d0d7de'/>\n",
                       y + 10, left + full_length, top - 6, y) +
           label(10, 20, device, "font-size='15'") +
           label(10, 37, "Share of the copy rate: clframe in blue, and the best peer in gray", "") +
           bars + "</svg>\n";
}

} // namespace bench
