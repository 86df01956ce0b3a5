#include "settings.hpp"

#include <clframe/error.hpp>

#include <vector>

namespace clframe::gst {
namespace {

enum Property : guint { device_id = 1, filter_id, add_borders_id, tone_map_id, dither_id, lut_id };

/// Registers all the values that the library has a name for.
template <typename Enum>
GType register_enum(const char* type_name) {
    static std::vector<GEnumValue> values;
    try {
        for (int number = 0;; ++number) {
            const char* name = g_intern_string(std::string{to_string(Enum{number})}.c_str());
            values.push_back({number, name, name});
        }
    } catch (const InvalidArgument&) {
        values.push_back({});
    }
    return g_enum_register_static(type_name, values.data());
}

std::string text_of(const GValue* value) {
    const char* text = g_value_get_string(value);
    return text != nullptr ? text : "";
}

void set_text(GValue* value, const std::string& text) {
    g_value_set_string(value, text.empty() ? nullptr : text.c_str());
}

} // namespace

void Settings::set(guint id, const GValue* value) {
    switch (id) {
    case device_id:
        device = text_of(value);
        break;
    case filter_id:
        options.filter = Filter{g_value_get_enum(value)};
        break;
    case add_borders_id:
        options.fit = g_value_get_boolean(value) != FALSE ? Fit::letterbox : Fit::stretch;
        break;
    case tone_map_id:
        options.light.tone_map = ToneMap{g_value_get_enum(value)};
        break;
    case dither_id:
        options.light.dither = g_value_get_boolean(value) != FALSE;
        break;
    case lut_id:
        lut_file = text_of(value);
        break;
    }
}

void Settings::get(guint id, GValue* value) const {
    switch (id) {
    case device_id:
        set_text(value, device);
        break;
    case filter_id:
        g_value_set_enum(value, static_cast<int>(options.filter));
        break;
    case add_borders_id:
        g_value_set_boolean(value, options.fit == Fit::letterbox);
        break;
    case tone_map_id:
        g_value_set_enum(value, static_cast<int>(options.light.tone_map));
        break;
    case dither_id:
        g_value_set_boolean(value, options.light.dither);
        break;
    case lut_id:
        set_text(value, lut_file);
        break;
    }
}

void install_properties(GObjectClass* object_class) {
    const ResizeOptions defaults = Settings{}.options;
    const int usual = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
    const auto when_stopped = static_cast<GParamFlags>(usual | GST_PARAM_MUTABLE_READY);
    const auto any_time = static_cast<GParamFlags>(usual | GST_PARAM_MUTABLE_PLAYING);
    const auto install = [&](Property id, GParamSpec* spec) {
        g_object_class_install_property(object_class, id, spec);
    };
    install(device_id,
            g_param_spec_string(
                "device", "Device",
                "An index, gpu, cpu, or part of a name; by default CLFRAME_DEVICE, or the best one",
                nullptr, when_stopped));
    install(filter_id, g_param_spec_enum("filter", "Filter", "The filter for a change of size",
                                         register_enum<Filter>("GstClframeFilter"),
                                         static_cast<int>(defaults.filter), any_time));
    install(add_borders_id,
            g_param_spec_boolean(
                "add-borders", "Add borders",
                "Keep the picture's shape with black borders, where it would be stretched",
                defaults.fit == Fit::letterbox, any_time));
    install(tone_map_id, g_param_spec_enum("tone-map", "Tone map",
                                           "What becomes of light above the output's peak",
                                           register_enum<ToneMap>("GstClframeToneMap"),
                                           static_cast<int>(defaults.light.tone_map), any_time));
    install(dither_id, g_param_spec_boolean("dither", "Dither", "Add blue noise before rounding",
                                            defaults.light.dither, any_time));
    install(lut_id, g_param_spec_string("lut", "LUT", "A .cube file for the output's R, G and B",
                                        nullptr, any_time));
}

} // namespace clframe::gst
