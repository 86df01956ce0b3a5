#include "frame/host_window.hpp"

#include "runtime/context_state.hpp"
#include "runtime/queue/stream_state.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cstring>
#include <list>

namespace clframe::detail {

struct HostWindow::Map {
    std::size_t begin;
    std::size_t end;
    bool writes;
    bool is_mirror = false;
    std::byte* data = nullptr;
    int windows = 0;

    [[nodiscard]] std::byte* at(std::size_t offset) const { return data + (offset - begin); }

    void open(const cl::CommandQueue& queue, const Buffer& buffer) {
        is_mirror = buffer.mirrored != nullptr;
        if (is_mirror) {
            data = buffer.mirrored + begin;
            const cl_int status =
                queue.enqueueReadBuffer(buffer.handle, CL_TRUE, begin, end - begin, data);
            check(status, "clEnqueueReadBuffer");
            return;
        }
        cl_int status = CL_SUCCESS;
        data = static_cast<std::byte*>(queue.enqueueMapBuffer(
            buffer.handle, CL_TRUE, writes ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ, begin,
            end - begin, nullptr, nullptr, &status));
        check(status, "clEnqueueMapBuffer");
    }

    /// Waiting lets the caller free borrowed memory next, or use the frame on another stream.
    [[nodiscard]] cl_int close(const cl::CommandQueue& queue, const Buffer& buffer) const {
        if (is_mirror) {
            return writes
                       ? queue.enqueueWriteBuffer(buffer.handle, CL_TRUE, begin, end - begin, data)
                       : CL_SUCCESS;
        }
        cl::Event unmapped;
        const cl_int status = queue.enqueueUnmapMemObject(buffer.handle, data, nullptr, &unmapped);
        if (status == CL_SUCCESS && unmapped.wait() == CL_SUCCESS) {
            return CL_SUCCESS;
        }
        const cl_int waited = queue.finish();
        return status != CL_SUCCESS ? status : waited;
    }
};

/// Those of one memory object, which several Buffers may have adopted.
struct HostWindow::OpenMaps {
    static std::shared_ptr<OpenMaps> of(const Context& context, const Buffer& buffer) {
        struct Directory {
            std::mutex mutex;
            std::map<cl_mem, std::weak_ptr<OpenMaps>> entries;
        };
        auto& directory = Access::state(context).attachment<Directory>();
        const std::lock_guard lock{directory.mutex};
        std::erase_if(directory.entries, [](const auto& entry) { return entry.second.expired(); });
        std::weak_ptr<OpenMaps>& entry = directory.entries[buffer.handle()];
        std::shared_ptr<OpenMaps> open = entry.lock();
        if (!open) {
            entry = open = std::make_shared<OpenMaps>();
        }
        return open;
    }

    std::mutex mutex;
    std::list<Map> maps; ///< They do not overlap, and are in the order of their offsets.
};

HostWindow::HostWindow(const Stream& stream, BufferPtr buffer, std::size_t begin, std::size_t end,
                       bool writes)
    : stream_{stream}, buffer_{std::move(buffer)}, begin_{begin}, open_{OpenMaps::of(
                                                                      stream.context(), *buffer_)} {
    try {
        share_or_open(end, writes);
        data_ = maps_.front()->at(begin);
        const auto lie_apart = [](const Map* a, const Map* b) { return a->at(a->end) != b->data; };
        if (std::ranges::adjacent_find(maps_, lie_apart) != maps_.end()) {
            copy_.resize(end - begin);
            data_ = copy_.data();
            for (const Map* map : maps_) {
                const std::size_t first = std::max(map->begin, begin);
                std::memcpy(at(first), map->at(first), std::min(map->end, end) - first);
            }
        }
    } catch (...) {
        close();
        throw;
    }
}

HostWindow::~HostWindow() {
    close();
}

void HostWindow::share_or_open(std::size_t end, bool writes) {
    const std::lock_guard lock{open_->mutex};
    std::list<Map>& all = open_->maps;
    auto next = std::ranges::find_if(all, [&](const Map& map) { return map.end > begin_; });
    for (std::size_t reached = begin_; reached < end; reached = next++->end) {
        if (next == all.end() || next->begin > reached) {
            Map gap{reached, next == all.end() ? end : std::min(next->begin, end), writes};
            gap.open(Access::state(stream_).queue, *buffer_);
            next = all.insert(next, gap);
        } else if (writes != next->writes) {
            refuse(writes ? "a ConstMapping" : "a Mapping",
                   " is open on this picture; end it before you open the other kind");
        }
        maps_.push_back(&*next);
        ++next->windows;
    }
}

void HostWindow::put_back(std::size_t offset, std::size_t size_bytes) const {
    for (const Map* map : maps_) {
        const std::size_t first = std::max(map->begin, offset);
        const std::size_t end = std::min(map->end, offset + size_bytes);
        if (first < end) {
            std::memcpy(map->at(first), at(first), end - first);
        }
    }
}

cl_int HostWindow::close() noexcept {
    const std::lock_guard lock{open_->mutex};
    cl_int failure = CL_SUCCESS;
    for (Map* map : std::exchange(maps_, {})) {
        if (--map->windows == 0) {
            failure = std::min(failure, map->close(Access::state(stream_).queue, *buffer_));
        }
    }
    open_->maps.remove_if([](const Map& map) { return map.windows == 0; });
    return failure;
}

} // namespace clframe::detail
