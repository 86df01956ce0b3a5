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
    stream_.start_call();
}

Submission::~Submission() {
    if (commands_.are_pending) {
        stream_.queue->drain();
    }
}

void Submission::traced(const TraceEntry& entry, const std::function<void(Commands&)>& enqueue) {
    Commands own;
    commands_.are_pending = true; // Part of it may be enqueued before a failure.
    enqueue(own);
    commands_.add(own.first);
    commands_.add(own.last);
    own.first = stream_.queue->is_timed ? own.first : nullptr;
    stream_.trace->add_command(entry, std::move(own));
}

void Submission::enqueue(BuiltKernel& kernel, const LaunchSize& size,
                         const AddArguments& add_arguments) {
    if (stream_.trace) {
        traced({"launch", kernel.name}, [&](Commands& own) {
            stream_.queue->launch(own, kernel, size, add_arguments, true);
        });
    } else {
        stream_.queue->launch(commands_, kernel, size, add_arguments,
                              may_be_last_ && !stream_.may_skip_events());
    }
    kernel_ = kernel.name;
    ++Access::state(stream_.context).launches;
}

void Submission::copy(const RowTransfer& rows) {
    transfer(rows.direction == Direction::to_device ? "to the device" : "to the host",
             rows.row_bytes * rows.rows,
             [&](Commands& commands) { stream_.queue->copy(commands, rows); });
}

void Submission::mark() {
    only_kernels_ = false;
    commands_.add(stream_.queue->mark());
}

const RawBuffer& Submission::scratch(std::size_t size_bytes) {
    if (!stream_.scratch || stream_.scratch->size_bytes < size_bytes) {
        stream_.scratch =
            allocate_buffer(stream_.context, std::max(size_bytes, usual_scratch_bytes));
    }
    return *stream_.scratch;
}

int Submission::send(const SharedWords& words) {
    const int at = stream_.tables.take(words->size());
    const auto bytes = std::as_bytes(std::span{*words});
    copy({Direction::to_device, tables(), const_cast<std::byte*>(bytes.data()), bytes.size(), 1,
          to_size(at) * sizeof(std::int32_t)});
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
    stream_.held.push_back({commands_.last, std::move(memory)});
}

Event Submission::finish() {
    if (!only_kernels_ || Access::state(stream_.context).quirks.needs_flush) {
        stream_.queue->flush();
    }
    if (!commands_.are_pending) {
        return {};
    }
    stream_.latest =
        commands_.end_unmarked
            ? std::make_shared<EventState>(stream_.queue, kernel_, stream_.spent)
            : std::make_shared<EventState>(stream_.has_timings ? commands_.first : nullptr,
                                           commands_.last, kernel_, stream_.spent);
    commands_ = {};
    return Access::event(stream_.latest);
}

Event run_transfer(const Stream& stream, const std::shared_ptr<const void>& pinned,
                   const std::function<void(Submission&)>& enqueue) {
    Event done;
    {
        Submission submission{stream};
        enqueue(submission);
        if (pinned) {
            submission.hold(pinned);
            return submission.finish();
        }
        done = submission.finish();
    }
    try {
        done.wait();
    } catch (const DriverError&) {
        // The caller may free the memory next, and a wait can fail before the copy has ended.
        Access::state(stream).queue->drain();
        throw;
    }
    return done;
}

} // namespace clframe::detail
