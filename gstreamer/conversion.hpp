#pragma once

// The library's calls for one pair of caps.

#include "settings.hpp"
#include "tags.hpp"

#include <optional>

namespace clframe::gst {

/// Its functions throw the library's exceptions.
class Conversion {
public:
    Conversion(const Context& context, const Video& input, const Video& output,
               const Settings& settings);

    /// Whether the input's buffers hold what the output's caps say already.
    [[nodiscard]] bool changes_nothing() const;
    [[nodiscard]] bool adds_borders() const;

    /// Compiles what run() will need, whatever the buffers' strides.
    void prepare() const;

    /// Returns when `to` has its pixels.
    void run(const GstVideoFrame& from, const GstVideoFrame& to) const;

private:
    [[nodiscard]] Fit fit_for(int width, int height) const;
    [[nodiscard]] Event call(const Stream& stream, const Frame& from, const Frame& to,
                             const std::optional<Rect>& crop = {}) const;

    Context context_;
    Video input_;
    Video output_;
    ResizeOptions options_;
    std::optional<Lut> lut_;
    bool keeps_codes_ = false; ///< Both sides have one format, size and meaning.
};

} // namespace clframe::gst
