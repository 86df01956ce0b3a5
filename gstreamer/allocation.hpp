#pragma once

// The memory that the element offers upstream, and uses for its output.

#include <clframe/context.hpp>

#include <gst/gst.h>

namespace clframe::gst {

/// Makes the query's first allocator one that suits the device: its memory is aligned, and pinned
/// unless the device is a CPU. A pool or an allocator of a special kind, such as a display's,
/// stays.
void choose_allocator(GstQuery* query, const Context& context);

} // namespace clframe::gst
