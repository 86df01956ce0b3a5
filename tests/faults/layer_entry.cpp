// What the ICD loader calls in a layer.

#include "layer_entry.hpp"

#include <algorithm>
#include <cstring>

cl_icd_dispatch layers::driver;

cl_int layers::answer(const void* value, std::size_t size_bytes, std::size_t room_bytes, void* to,
                      std::size_t* written_bytes) {
    if (to != nullptr && room_bytes < size_bytes) {
        return CL_INVALID_VALUE;
    }
    if (to != nullptr) {
        std::memcpy(to, value, size_bytes);
    }
    if (written_bytes != nullptr) {
        *written_bytes = size_bytes;
    }
    return CL_SUCCESS;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION) {
        return CL_INVALID_VALUE;
    }
    return layers::answer(&version, sizeof version, param_value_size, param_value,
                          param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
    static cl_icd_dispatch layer;
    const std::size_t bytes = std::min(sizeof layer, num_entries * sizeof(void*));
    std::memcpy(&layers::driver, target_dispatch, bytes);
    layer = layers::driver;
    layers::install_hooks(layer);
    *num_entries_ret = static_cast<cl_uint>(bytes / sizeof(void*));
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
