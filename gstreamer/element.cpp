// The element `clframeconvert`, and the plug-in that holds it.

#include "allocation.hpp"
#include "conversion.hpp"
#include "negotiation.hpp"
#include "positions.hpp"

#include <clframe/error.hpp>

#include <atomic>
#include <map>
#include <mutex>

namespace clframe::gst {
namespace {

struct State {
    std::mutex mutex; ///< Guards `settings`. The rest belongs to the streaming thread.
    Settings settings;
    std::atomic<bool> has_new_settings = false;
    std::shared_ptr<const Context> context;
    std::optional<Conversion> conversion; ///< Empty while buffers pass through.

    Settings current_settings() {
        const std::lock_guard lock{mutex};
        has_new_settings = false;
        return settings;
    }
};

struct GstClframeConvert {
    GstVideoFilter parent;
    State* state;
};

struct GstClframeConvertClass {
    GstVideoFilterClass parent;
};

G_DEFINE_TYPE(GstClframeConvert, element, GST_TYPE_VIDEO_FILTER)

State& state_of(void* element) {
    return *static_cast<GstClframeConvert*>(element)->state;
}

const GstBaseTransformClass& inherited() {
    return *static_cast<const GstBaseTransformClass*>(element_parent_class);
}

/// Runs `work`, and turns an exception into an error on the bus.
bool succeeds(void* element, const auto& work) {
    try {
        work();
        return true;
    } catch (const DeviceNotFound& error) {
        GST_ELEMENT_ERROR(element, RESOURCE, NOT_FOUND, ("%s", error.what()), (nullptr));
    } catch (const InvalidArgument& error) {
        GST_ELEMENT_ERROR(element, LIBRARY, SETTINGS, ("%s", error.what()), (nullptr));
    } catch (const std::exception& error) {
        GST_ELEMENT_ERROR(element, LIBRARY, FAILED, ("%s", error.what()), (nullptr));
    }
    return false;
}

/// The elements on one device share a context, and so its programs and its driver's memory.
std::shared_ptr<const Context> shared_context(const Device& device) {
    static std::mutex mutex;
    static std::map<int, std::weak_ptr<const Context>> contexts;
    const std::lock_guard lock{mutex};
    std::shared_ptr<const Context> context = contexts[device.index].lock();
    if (!context) {
        contexts[device.index] = context = std::make_shared<const Context>(device);
    }
    return context;
}

gboolean start(GstBaseTransform* self) {
    return succeeds(self, [&] {
        State& state = state_of(self);
        state.context = shared_context(select_device(state.current_settings().device));
    });
}

gboolean stop(GstBaseTransform* self) {
    state_of(self).conversion.reset();
    state_of(self).context.reset();
    return TRUE;
}

GstCaps* transform_caps(GstBaseTransform* /*self*/, GstPadDirection /*direction*/, GstCaps* caps,
                        GstCaps* filter) {
    Owned<GstCaps> other = other_side(caps);
    return filter != nullptr
               ? gst_caps_intersect_full(filter, other.get(), GST_CAPS_INTERSECT_FIRST)
               : other.release();
}

GstCaps* fixate_caps(GstBaseTransform* self, GstPadDirection /*direction*/, GstCaps* caps,
                     GstCaps* offered) {
    const Owned<GstCaps> held{offered};
    Owned<GstCaps> chosen{gst_caps_new_empty()};
    succeeds(self, [&] { chosen = fixated(caps, offered); });
    return chosen.release();
}

bool configure(GstBaseTransform* self, GstCaps* input, GstCaps* output) {
    return succeeds(self, [&] {
        State& state = state_of(self);
        const Settings settings = state.current_settings();
        std::optional<Conversion> conversion;
        if (is_convertible(input)) {
            conversion.emplace(*state.context, Video{input}, Video{output}, settings);
        } else if (!settings.lut_file.empty()) {
            refuse_caps(input);
        }
        if (conversion && conversion->changes_nothing()) {
            conversion.reset();
        }
        if (conversion) {
            conversion->prepare();
        }
        state.conversion = conversion;
        gst_base_transform_set_passthrough(self, !conversion);
    });
}

gboolean set_info(GstVideoFilter* self, GstCaps* input, GstVideoInfo* /*input_info*/,
                  GstCaps* output, GstVideoInfo* /*output_info*/) {
    return configure(&self->element, input, output);
}

/// Properties take effect here, between two buffers.
GstFlowReturn submit_input_buffer(GstBaseTransform* self, gboolean is_discont, GstBuffer* buffer) {
    if (state_of(self).has_new_settings) {
        const Owned<GstCaps> input{gst_pad_get_current_caps(self->sinkpad)};
        const Owned<GstCaps> output{gst_pad_get_current_caps(self->srcpad)};
        const gboolean was_passing = gst_base_transform_is_passthrough(self);
        if (input && output && !configure(self, input.get(), output.get())) {
            gst_buffer_unref(buffer);
            return GST_FLOW_ERROR;
        }
        if (was_passing != gst_base_transform_is_passthrough(self)) {
            gst_base_transform_reconfigure_src(self);
            gst_base_transform_reconfigure_sink(self);
        }
    }
    return inherited().submit_input_buffer(self, is_discont, buffer);
}

gboolean propose_allocation(GstBaseTransform* self, GstQuery* decided, GstQuery* query) {
    // With nothing decided, buffers pass through, and the answer is that of the next element.
    if (decided != nullptr) {
        choose_allocator(query, *state_of(self).context);
        gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
    }
    return inherited().propose_allocation(self, decided, query);
}

gboolean decide_allocation(GstBaseTransform* self, GstQuery* query) {
    choose_allocator(query, *state_of(self).context);
    return inherited().decide_allocation(self, query);
}

GstFlowReturn transform_frame(GstVideoFilter* self, GstVideoFrame* from, GstVideoFrame* to) {
    return succeeds(self, [&] { state_of(self).conversion.value().run(*from, *to); })
               ? GST_FLOW_OK
               : GST_FLOW_ERROR;
}

gboolean transform_meta(GstBaseTransform* self, GstBuffer* to, GstMeta* meta, GstBuffer* from) {
    const std::optional<Conversion>& conversion = state_of(self).conversion;
    // GStreamer's scaling of a meta knows no borders, and would put it in the wrong place.
    return carry_meta(GST_VIDEO_FILTER(self), meta, from, to,
                      conversion && !conversion->adds_borders());
}

gboolean src_event(GstBaseTransform* self, GstEvent* event) {
    const bool is_navigation = GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION;
    return inherited().src_event(self, is_navigation ? with_input_pointer(self, event) : event);
}

void set_property(GObject* self, guint id, const GValue* value, GParamSpec* /*spec*/) {
    State& state = state_of(self);
    const std::lock_guard lock{state.mutex};
    state.settings.set(id, value);
    state.has_new_settings = true;
}

void get_property(GObject* self, guint id, GValue* value, GParamSpec* /*spec*/) {
    State& state = state_of(self);
    const std::lock_guard lock{state.mutex};
    state.settings.get(id, value);
}

void finalize(GObject* self) {
    delete &state_of(self);
    G_OBJECT_CLASS(element_parent_class)->finalize(self);
}

void element_init(GstClframeConvert* self) {
    self->state = new State;
}

void element_class_init(GstClframeConvertClass* own_class) {
    GObjectClass* object = G_OBJECT_CLASS(own_class);
    object->set_property = set_property;
    object->get_property = get_property;
    object->finalize = finalize;
    install_properties(object);

    GstElementClass* element = GST_ELEMENT_CLASS(own_class);
    gst_element_class_set_static_metadata(
        element, "clframe converter", "Filter/Converter/Video/Scaler/Colorspace",
        "Scales, converts and tone-maps video on an OpenCL device", "The clframe project");
    for (const auto& [name, direction] : {std::pair{"sink", GST_PAD_SINK}, {"src", GST_PAD_SRC}}) {
        gst_element_class_add_pad_template(
            element, gst_pad_template_new(name, direction, GST_PAD_ALWAYS, template_caps().get()));
    }

    GstBaseTransformClass* transform = GST_BASE_TRANSFORM_CLASS(own_class);
    transform->start = start;
    transform->stop = stop;
    transform->transform_caps = transform_caps;
    transform->fixate_caps = fixate_caps;
    transform->submit_input_buffer = submit_input_buffer;
    transform->propose_allocation = propose_allocation;
    transform->decide_allocation = decide_allocation;
    transform->transform_meta = transform_meta;
    transform->src_event = src_event;
    own_class->parent.set_info = set_info;
    own_class->parent.transform_frame = transform_frame;
}

gboolean register_element(GstPlugin* plugin) {
    return gst_element_register(plugin, "clframeconvert", GST_RANK_NONE, element_get_type());
}

} // namespace
} // namespace clframe::gst

#define PACKAGE "clframe"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, clframe,
                  "Video operations on any OpenCL device", clframe::gst::register_element,
                  CLFRAME_VERSION, GST_LICENSE_UNKNOWN, PACKAGE, "Unknown package origin")
