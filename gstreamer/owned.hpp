#pragma once

// Handles that release GStreamer's objects.

#include <gst/gst.h>

#include <memory>

namespace clframe::gst {

struct Release {
    void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
    void operator()(GstStructure* structure) const { gst_structure_free(structure); }
    void operator()(GstAllocator* allocator) const { gst_object_unref(allocator); }
    void operator()(GstBufferPool* pool) const { gst_object_unref(pool); }
    void operator()(gchar* text) const { g_free(text); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, Release>;

} // namespace clframe::gst
