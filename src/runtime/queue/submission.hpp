#pragma once

#include "runtime/programs/program_store.hpp"
#include "runtime/queue/stream_state.hpp"

#include <array>
#include <functional>
#include <type_traits>

namespace clframe::detail {

/// Sets a kernel's arguments in order.
class ArgumentList {
public:
    explicit ArgumentList(cl::Kernel& kernel) : kernel_{kernel} {}

    void add(const Buffer& buffer) { add(&buffer); }

    /// May be null.
    void add(const Buffer* buffer) {
        cl_mem memory = buffer != nullptr ? buffer->handle() : nullptr;
        set(sizeof(cl_mem), &memory);
    }

    /// The parameters that have been set.
    [[nodiscard]] std::size_t size() const noexcept { return next_; }

    void add_bytes(std::span<const std::byte> value) { set(value.size(), value.data()); }

    /// A plain value, or something with an `add_to(ArgumentList&)` that stands for several.
    template <typename Value>
    void add(const Value& value) {
        if constexpr (requires { value.add_to(*this); }) {
            value.add_to(*this);
        } else {
            static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>);
            set(sizeof value, &value);
        }
    }

private:
    void set(std::size_t size, const void* data) {
        if (const cl_int status = kernel_.setArg(next_, size, data); status != CL_SUCCESS) {
            throw_driver_error(status, "clSetKernelArg for parameter " + std::to_string(next_));
        }
        ++next_;
    }

    cl::Kernel& kernel_;
    cl_uint next_ = 0;
};

/// A call that needs no more working memory than this never makes its stream allocate again.
inline constexpr std::size_t usual_scratch_bytes = std::size_t{16} << 20U;

/// Work-groups along three axes, each a row of `group_size` work-items.
struct Grid {
    std::array<std::size_t, 3> groups{1, 1, 1};
    std::size_t group_size = 1;
};

/// Rows to move between a buffer and the host.
struct RowTransfer {
    std::size_t row_bytes = 0;
    std::size_t rows = 0;
    std::size_t buffer_offset_bytes = 0;
    std::size_t buffer_pitch_bytes = 0;
    std::size_t host_pitch_bytes = 0;

    [[nodiscard]] bool is_contiguous() const {
        return rows == 1 || (buffer_pitch_bytes == row_bytes && host_pitch_bytes == row_bytes);
    }
};

/// The commands of one public call. Holds the stream while it lives, and ends in one Event.
class Submission {
public:
    explicit Submission(const Stream& stream);
    Submission(const Submission&) = delete;
    Submission& operator=(const Submission&) = delete;
    /// Without finish(), waits for the commands, which may be using the caller's memory.
    ~Submission();

    template <typename... Arguments>
    void launch(Kernel& kernel, const Grid& grid, const Arguments&... arguments) {
        launch(kernel,
               cl::NDRange{grid.groups[0] * grid.group_size, grid.groups[1], grid.groups[2]},
               cl::NDRange{grid.group_size, 1, 1}, arguments...);
    }

    template <typename... Arguments>
    void launch(Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local,
                const Arguments&... arguments) {
        const std::lock_guard lock{kernel.in_use};
        ArgumentList list{kernel.handle};
        (list.add(arguments), ...);
        enqueue(kernel, global, local);
    }

    /// These do not wait: the host memory is in use until the event is ready.
    void write(const Buffer& buffer, const RowTransfer& rows, const std::byte* host);
    void read(const Buffer& buffer, const RowTransfer& rows, std::byte* host);

    /// Any command but a launch. `enqueue(queue, event)` returns the status of `call`.
    template <typename Enqueue>
    void command(std::string_view call, const Enqueue& enqueue) {
        cl::Event done;
        check(enqueue(stream_.queue, &done), call);
        only_kernels_ = false;
        keep(done);
    }

    /// See Quirks.
    [[nodiscard]] bool copies_rectangles() const;

    /// A command that does nothing, for an event that follows all earlier work.
    void mark();

    /// Working memory for this call's kernels.
    const Buffer& scratch(std::size_t size_bytes);

    /// Null before any call has needed some.
    [[nodiscard]] const Buffer* current_scratch() const { return stream_.scratch.get(); }

    /// Finds where each of `tables` lies for the next launch, and sends those that are not on the
    /// device yet. Null ones are skipped. Leaves room for a table of `item_words`.
    void place_tables(std::span<const SharedWords* const> tables, std::span<int> places,
                      std::size_t item_words);

    /// The same for that table of items. If it is sent and there are `more_words` after it,
    /// `complete(place)` launches the kernel that writes those.
    int place_items(Words items, std::size_t more_words, const std::function<void(int)>& complete);

    /// The buffer that those places are in.
    [[nodiscard]] const Buffer* tables() const { return stream_.tables.buffer(); }

    /// Keeps `memory` alive until the commands so far have ended.
    void hold(std::shared_ptr<const void> memory);

    /// While this is off, more launches are sure to follow, so these need no event.
    void set_may_be_last(bool may_be_last) { may_be_last_ = may_be_last; }

    /// Sends the commands to the device.
    Event finish();

private:
    void enqueue(const Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local);
    /// Returns where in the arena the words go.
    int send(const SharedWords& words);
    template <typename Byte>
    void transfer(const Buffer& buffer, const RowTransfer& rows, Byte* host);
    /// `command` is null for a launch without an event.
    void keep(cl::Event& command);

    StreamState& stream_;
    std::lock_guard<std::mutex> lock_;
    cl::Event first_;
    cl::Event last_;
    std::string_view kernel_;
    bool unfinished_ = false; ///< There are commands, and no Event for them yet.
    bool ends_unmarked_ = false;
    bool may_be_last_ = true;
    bool only_kernels_ = true;
};

} // namespace clframe::detail
