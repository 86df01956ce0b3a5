#include "runtime/queue/submission.hpp"

#include "runtime/context_state.hpp"
#include "util/integers.hpp"
#include <clframe/fork.hpp>

#include <algorithm>
#include <map>

namespace clframe::detail {

Submission::Submission(const Stream& stream)
    : stream_{Access::state(stream)}, lock_{stream_.mutex} {
    check_not_forked();
    stream_.release_finished();
    stream_.close_latest();
    stream_.report_failure();
}

Submission::~Submission() {
    if (unfinished_) {
        stream_.queue.finish();
    }
}

void Submission::keep(cl::Event& command) {
    unfinished_ = true;
    ends_unmarked_ = command() == nullptr;
    if (ends_unmarked_) {
        return;
    }
    if (first_() == nullptr) {
        first_ = std::move(last_);
    }
    last_ = std::move(command);
}

void Submission::enqueue(const Kernel& kernel, const cl::NDRange& global,
                         const cl::NDRange& local) {
    const bool starts_timing = stream_.timed && !unfinished_;
    const bool needs_event = starts_timing || (may_be_last_ && !stream_.may_skip_events());
    cl::Event command;
    const cl_int status = stream_.queue.enqueueNDRangeKernel(
        kernel.handle, cl::NullRange, global, local, nullptr, needs_event ? &command : nullptr);
    check(status, "clEnqueueNDRangeKernel");
    keep(command);
    kernel_ = kernel.name;
    ++Access::state(stream_.context).launches;
}

template <typename Byte>
void Submission::transfer(const Buffer& buffer, const RowTransfer& rows, Byte* host) {
    constexpr bool to_device = std::is_const_v<Byte>;
    const auto linear = [&](std::size_t offset, std::size_t bytes, Byte* data) {
        command(to_device ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer",
                [&](auto& queue, cl::Event* done) {
                    if constexpr (to_device) {
                        return queue.enqueueWriteBuffer(buffer.handle, CL_FALSE, offset, bytes,
                                                        data, nullptr, done);
                    } else {
                        return queue.enqueueReadBuffer(buffer.handle, CL_FALSE, offset, bytes, data,
                                                       nullptr, done);
                    }
                });
    };
    if (rows.is_contiguous()) {
        linear(rows.buffer_offset_bytes, rows.row_bytes * rows.rows, host);
        return;
    }

    if (!copies_rectangles()) {
        for (std::size_t row = 0; row < rows.rows; ++row) {
            linear(rows.buffer_offset_bytes + row * rows.buffer_pitch_bytes, rows.row_bytes,
                   host + row * rows.host_pitch_bytes);
        }
        return;
    }
    // A driver may want the last row's whole pitch inside the buffer; then that row goes alone.
    const bool fits =
        rows.buffer_offset_bytes + rows.rows * rows.buffer_pitch_bytes <= buffer.size_bytes;
    const std::size_t together = fits ? rows.rows : rows.rows - 1;
    // In rows as well as bytes: NVIDIA 580 goes wrong where the bytes alone pass 4 GiB.
    const std::array<std::size_t, 3> origin{rows.buffer_offset_bytes % rows.buffer_pitch_bytes,
                                            rows.buffer_offset_bytes / rows.buffer_pitch_bytes, 0};
    const std::array<std::size_t, 3> region{rows.row_bytes, together, 1};
    command(to_device ? "clEnqueueWriteBufferRect" : "clEnqueueReadBufferRect",
            [&](auto& queue, cl::Event* done) {
                if constexpr (to_device) {
                    return queue.enqueueWriteBufferRect(
                        buffer.handle, CL_FALSE, origin, {}, region, rows.buffer_pitch_bytes, 0,
                        rows.host_pitch_bytes, 0, host, nullptr, done);
                } else {
                    return queue.enqueueReadBufferRect(
                        buffer.handle, CL_FALSE, origin, {}, region, rows.buffer_pitch_bytes, 0,
                        rows.host_pitch_bytes, 0, host, nullptr, done);
                }
            });
    if (!fits) {
        linear(rows.buffer_offset_bytes + together * rows.buffer_pitch_bytes, rows.row_bytes,
               host + together * rows.host_pitch_bytes);
    }
}

void Submission::write(const Buffer& buffer, const RowTransfer& rows, const std::byte* host) {
    transfer(buffer, rows, host);
}

void Submission::read(const Buffer& buffer, const RowTransfer& rows, std::byte* host) {
    transfer(buffer, rows, host);
}

bool Submission::copies_rectangles() const {
    return Access::state(stream_.context).quirks.copies_rectangles;
}

void Submission::mark() {
    command("clEnqueueMarkerWithWaitList", [](auto& queue, cl::Event* done) {
        return queue.enqueueMarkerWithWaitList(nullptr, done);
    });
}

const Buffer& Submission::scratch(std::size_t size_bytes) {
    if (!stream_.scratch || stream_.scratch->size_bytes < size_bytes) {
        stream_.scratch =
            allocate_buffer(stream_.context, std::max(size_bytes, usual_scratch_bytes));
    }
    return *stream_.scratch;
}

int Submission::send(const SharedWords& words) {
    const int at = stream_.tables.take(words->size());
    const auto bytes = std::as_bytes(std::span{*words});
    write(*tables(), {bytes.size(), 1, to_size(at) * sizeof(std::int32_t)}, bytes.data());
    hold(words);
    return at;
}

void Submission::place_tables(std::span<const SharedWords* const> tables, std::span<int> places,
                              std::size_t item_words) {
    TableArena& arena = stream_.tables;
    // Each missing table, and where it lies among the missing ones.
    std::map<SharedWords, std::size_t> missing;
    std::size_t words = 0;
    const auto gather = [&](bool all) {
        const SharedWords* previous = nullptr;
        for (const SharedWords* each : tables) {
            const SharedWords& table = *each;
            if (std::exchange(previous, each) != each && table && (all || !arena.find(table)) &&
                missing.emplace(table, words).second) {
                words += TableArena::room_for(table->size());
            }
        }
    };
    gather(false);
    if (!arena.has_room(words + TableArena::room_for(item_words))) {
        gather(true);
        arena.start_over(stream_.context, words + TableArena::room_for(item_words));
    }
    if (missing.size() == 1) {
        arena.remember(missing.begin()->first, send(missing.begin()->first));
    } else if (!missing.empty()) {
        // One write costs less than one for each.
        const auto together = std::make_shared<Words>(words);
        for (const auto& [table, within] : missing) {
            std::ranges::copy(*table, together->data() + within);
        }
        const int at = send(together);
        for (const auto& [table, within] : missing) {
            arena.remember(table, at + static_cast<int>(within));
        }
    }
    for (std::size_t i = 0; i < tables.size(); ++i) {
        places[i] = i != 0 && tables[i] == tables[i - 1] ? places[i - 1]
                                                         : arena.find(*tables[i]).value_or(0);
    }
}

int Submission::place_items(Words items, std::size_t more_words,
                            const std::function<void(int)>& complete) {
    if (const std::optional<int> at = stream_.tables.find_items(items)) {
        return *at;
    }
    const auto kept = std::make_shared<const Words>(std::move(items));
    const int at = send(kept);
    if (more_words != 0) {
        stream_.tables.take(more_words);
        const bool may_be_last = std::exchange(may_be_last_, false);
        complete(at);
        may_be_last_ = may_be_last;
    }
    stream_.tables.remember_items(kept, at);
    return at;
}

void Submission::hold(std::shared_ptr<const void> memory) {
    stream_.held.push_back({last_, std::move(memory)});
}

Event Submission::finish() {
    if (!only_kernels_ || Access::state(stream_.context).quirks.needs_flush) {
        check(stream_.queue.flush(), "clFlush");
    }
    if (!unfinished_) {
        return {};
    }
    const std::optional<Tick> tick =
        stream_.timed ? std::optional{Access::state(stream_.context).quirks.tick} : std::nullopt;
    stream_.latest =
        ends_unmarked_ ? std::make_shared<EventState>(stream_.shared_queue, kernel_, stream_.spent)
                       : std::make_shared<EventState>(std::move(first_), std::move(last_), kernel_,
                                                      tick, stream_.spent);
    unfinished_ = false;
    return Access::event(stream_.latest);
}

} // namespace clframe::detail
