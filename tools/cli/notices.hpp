#pragma once

// What the user is told about a result that may surprise.

#include "cli/command.hpp"

#include <mutex>
#include <set>

namespace cli {

/// Prints each text once, as one line on standard error. Threads may share it.
class NoticePrinter {
public:
    void print(std::string text);

private:
    std::mutex mutex_;
    std::set<std::string> printed_;
};

/// For when the input's matrix bears on the result.
void notice_guessed_matrix(const Job& job);

/// Where the output's matrix or range is not what its readers will assume. `asked` is for the
/// output.
void notice_hidden_tags(const Job& job, const media::VideoInfo& output, const Tags& asked);

/// For a conversion to a format that the user did not choose.
void notice_dropped_alpha(const Job& job, clframe::Format from, clframe::Format to);
void notice_dropped_bits(const Job& job, clframe::Format from, clframe::Format to);

void notice_dropped_color(const Job& job, const media::VideoInfo& output);

/// For output whose light its readers will take for something else.
void notice_unmapped_light(const Job& job, const media::VideoInfo& output);

/// For when the input's pixels are shown as square, and the user did not choose the shape.
void notice_dropped_aspect(const Job& job, std::string_view remedy);

} // namespace cli
