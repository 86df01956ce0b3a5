#include "allocation.hpp"

#include "owned.hpp"

#include <clframe/host_frame.hpp>

#include <gst/video/video.h>

#include <algorithm>
#include <exception>

namespace clframe::gst {
namespace {

/// Its memory is ordinary to every other element, and drivers know it by its address.
struct GstClframeAllocator {
    GstAllocator parent;
    const Context* context;
};

struct GstClframeAllocatorClass {
    GstAllocatorClass parent;
};

G_DEFINE_TYPE(GstClframeAllocator, pinned_allocator, GST_TYPE_ALLOCATOR)

GstMemory* allocate_pinned(const Context& context, gsize size, const GstAllocationParams& params) {
    const gsize room = params.prefix + size + params.padding;
    const auto rows = static_cast<int>(std::min<gsize>((room + params.align) / max_side, max_side));
    auto frame =
        std::make_unique<HostFrame>(HostFrame::pinned(context, {Format::gray, max_side, rows + 1}));
    std::ranges::fill(frame->bytes(), std::byte{0});
    GST_DEBUG("pinned %zu bytes", size);
    void* start = frame->bytes().data();
    std::size_t space = frame->bytes().size();
    return gst_memory_new_wrapped(params.flags, std::align(params.align + 1, room, start, space),
                                  room, params.prefix, size, frame.release(),
                                  [](void* own) { delete static_cast<HostFrame*>(own); });
}

GstMemory* allocate(GstAllocator* allocator, gsize size, GstAllocationParams* params) {
    try {
        return allocate_pinned(*reinterpret_cast<GstClframeAllocator*>(allocator)->context, size,
                               *params);
    } catch (const std::exception& error) {
        GST_WARNING_OBJECT(allocator, "using ordinary memory: %s", error.what());
        return gst_allocator_alloc(nullptr, size, params);
    }
}

void pinned_allocator_class_init(GstClframeAllocatorClass* own_class) {
    own_class->parent.alloc = allocate;
    G_OBJECT_CLASS(own_class)->finalize = [](GObject* object) {
        delete reinterpret_cast<GstClframeAllocator*>(object)->context;
        G_OBJECT_CLASS(pinned_allocator_parent_class)->finalize(object);
    };
}

void pinned_allocator_init(GstClframeAllocator* /*self*/) {}

Owned<GstAllocator> make_pinned_allocator(const Context& context) {
    auto* made = static_cast<GstClframeAllocator*>(gst_object_ref_sink(
        g_object_new(pinned_allocator_get_type(), "name", "clframe-pinned", nullptr)));
    made->context = new Context{context};
    return Owned<GstAllocator>{&made->parent};
}

bool has_special_pool(GstQuery* query) {
    GstBufferPool* pool = nullptr;
    if (gst_query_get_n_allocation_pools(query) > 0) {
        gst_query_parse_nth_allocation_pool(query, 0, &pool, nullptr, nullptr, nullptr);
    }
    const Owned<GstBufferPool> held{pool};
    return pool != nullptr && G_OBJECT_TYPE(pool) != GST_TYPE_VIDEO_BUFFER_POOL;
}

} // namespace

void choose_allocator(GstQuery* query, const Context& context) {
    if (has_special_pool(query)) {
        return;
    }
    GstAllocationParams params{};
    if (gst_query_get_n_allocation_params(query) == 0) {
        gst_query_add_allocation_param(query, nullptr, &params);
    }
    GstAllocator* named = nullptr;
    gst_query_parse_nth_allocation_param(query, 0, &named, &params);
    Owned<GstAllocator> allocator{named};
    if (!allocator && context.device().type != DeviceType::cpu) {
        allocator = make_pinned_allocator(context);
    }
    constexpr gsize cache_line_mask = 63;
    params.align |= cache_line_mask;
    gst_query_set_nth_allocation_param(query, 0, allocator.get(), &params);
}

} // namespace clframe::gst
