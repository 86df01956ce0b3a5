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

void notice_unused_peak(const Setup& setup);

/// Where the output's readers will not learn a tag, and would assume another. `asked` is for the
/// output.
void notice_hidden_tags(const Setup& setup, const media::VideoInfo& output,
                        const clframe::Tags& asked);

/// For alpha that goes, with no background to show in its place.
void notice_dropped_alpha(const Setup& setup);

/// For a format that the user did not choose.
void notice_dropped_bits(const Setup& setup, const clframe::FrameDesc& output);

/// For colour metadata that can be neither converted from nor carried into the output.
void notice_dropped_color(const Setup& setup, const media::VideoInfo& output);

/// For an output that cannot say that its pixels have this shape.
void notice_dropped_aspect(const Setup& setup, media::Ratio pixel_aspect, std::string_view remedy);

} // namespace cli
