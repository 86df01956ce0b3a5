#pragma once

// The element's properties.

#include <clframe/resize.hpp>

#include <gst/gst.h>

#include <string>

namespace clframe::gst {

struct Settings {
    std::string device;   ///< A selector for select_device().
    std::string lut_file; ///< Empty for none.
    ResizeOptions options{.fit = Fit::letterbox};

    /// For the properties that install_properties() adds.
    void set(guint id, const GValue* value);
    void get(guint id, GValue* value) const;
};

void install_properties(GObjectClass* object_class);

} // namespace clframe::gst
