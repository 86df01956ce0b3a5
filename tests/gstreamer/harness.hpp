#pragma once

// GStreamer's harness around the plug-in of this build.

#include "gstreamer/owned.hpp"
#include "support/catch.hpp"
#include "support/harness.hpp"
#include "support/sandbox.hpp"

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include <cstdlib>

namespace test {

using clframe::gst::Owned;
using BufferRef = std::shared_ptr<GstBuffer>;

/// Also for the programs that a Sandbox runs. It is false, after a report, if GStreamer's base
/// elements are missing.
inline bool start_gstreamer() {
    const std::string build = std::getenv("TEST_PROGRAMS") + std::string{"/.."};
    ::setenv("GST_PLUGIN_PATH", (build + "/gstreamer").c_str(), 1);
    ::setenv("GST_REGISTRY", (build + "/tests/gstreamer.registry").c_str(), 1);
    ::setenv("G_DEBUG", "fatal-warnings", 1);
    gst_init(nullptr, nullptr);
    g_log_set_always_fatal(static_cast<GLogLevelFlags>(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL));
    const bool has_base =
        gst_registry_check_feature_version(gst_registry_get(), "videoconvert", 1, 0, 0) != FALSE;
    if (!has_base) {
        report_skip("GStreamer's base plug-ins are not installed");
    }
    return has_base;
}

/// One program serves most of its calls, so that a test compiles little.
inline ScopedVariable general_kernels() {
    return {"CLFRAME_SHAPE", "general"};
}

inline std::string raw(const std::string& fields) {
    return fields.empty() ? "video/x-raw" : "video/x-raw," + fields;
}

inline BufferRef owned(GstBuffer* buffer) {
    REQUIRE(buffer != nullptr);
    return {buffer, gst_buffer_unref};
}

inline BufferRef buffer_of(const std::vector<std::uint8_t>& bytes) {
    return owned(gst_buffer_new_memdup(bytes.data(), bytes.size()));
}

inline std::vector<std::uint8_t> bytes_of(const BufferRef& buffer) {
    std::vector<std::uint8_t> bytes(gst_buffer_get_size(buffer.get()));
    gst_buffer_extract(buffer.get(), 0, bytes.data(), bytes.size());
    return bytes;
}

class Harness {
public:
    /// The caps are whole, as raw() makes them.
    Harness(const std::string& input, const std::string& output,
            const std::string& elements = "clframeconvert")
        : harness_{gst_harness_new_parse(elements.c_str()), gst_harness_teardown} {
        gst_harness_set_caps_str(get(), input.c_str(), output.c_str());
    }

    [[nodiscard]] GstHarness* get() const { return harness_.get(); }

    /// Null if there are none.
    [[nodiscard]] Owned<GstCaps> output_caps() const {
        return Owned<GstCaps>{gst_pad_get_current_caps(get()->sinkpad)};
    }

    /// These fields of the output's caps, with `-` for one that is missing.
    [[nodiscard]] std::string output(std::initializer_list<const char*> fields) const {
        const Owned<GstCaps> caps = output_caps();
        REQUIRE(caps);
        std::string text;
        for (const char* field : fields) {
            const GValue* value =
                gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), field);
            text += text.empty() ? "" : " ";
            if (value == nullptr || G_VALUE_HOLDS_STRING(value)) {
                text += value == nullptr ? "-" : g_value_get_string(value);
            } else {
                text += Owned<gchar>{gst_value_serialize(value)}.get();
            }
        }
        return text;
    }

    void set(const char* property, const std::string& value) const {
        GstElement* element = gst_harness_find_element(get(), "clframeconvert");
        gst_util_set_object_arg(&element->object.object, property, value.c_str());
        gst_object_unref(element);
    }

    [[nodiscard]] GstFlowReturn push(const BufferRef& buffer) const {
        return gst_harness_push(get(), gst_buffer_ref(buffer.get()));
    }

    [[nodiscard]] BufferRef process(const BufferRef& buffer) const {
        REQUIRE(push(buffer) == GST_FLOW_OK);
        return owned(gst_harness_try_pull(get()));
    }

private:
    std::shared_ptr<GstHarness> harness_;
};

} // namespace test
