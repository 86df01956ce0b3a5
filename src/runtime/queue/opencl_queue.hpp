#pragma once

#include "runtime/context_state.hpp"
#include "runtime/queue/queue.hpp"

namespace clframe::detail {

class OpenClMarker final : public Marker {
public:
    explicit OpenClMarker(cl::Event own, Tick tick = {}) : event{std::move(own)}, tick_{tick} {}

    [[nodiscard]] bool ready() const override;
    void wait() const override;
    [[nodiscard]] bool has_ended() const noexcept override;
    [[nodiscard]] std::optional<Timing> timing_from(const Marker& first) const override;
    void on_end(std::function<void(bool)> function) const override;

    const cl::Event event;

private:
    Tick tick_;
};

/// The caller holds the kernel's `in_use`.
class OpenClArguments final : public ArgumentList {
public:
    explicit OpenClArguments(BuiltKernel& kernel) : kernel_{kernel} {}

    void add(const RawBuffer* buffer) override;
    void add_bytes(std::span<const std::byte> value) override;
    void add_local(std::size_t size_bytes) override { set_next(size_bytes, nullptr); }

private:
    void set_next(std::size_t size_bytes, const void* value);

    BuiltKernel& kernel_;
};

class OpenClQueue final : public Queue {
public:
    OpenClQueue(const ContextState& context, cl::CommandQueue own, bool timed);

    void launch(Commands& commands, BuiltKernel& kernel, const LaunchSize& size,
                const AddArguments& add_arguments, bool may_be_last) override;
    void copy(Commands& commands, const RowTransfer& rows) override;
    [[nodiscard]] MarkerPtr mark() override;
    [[nodiscard]] bool can_wait_for(const Marker& marker) const override;
    void wait_for(const Marker& marker) override;
    [[nodiscard]] std::byte* map(const RawBuffer& buffer, std::size_t begin, std::size_t end,
                                 bool writes) override;
    void unmap(const RawBuffer& buffer, std::size_t begin, std::size_t end, bool writes,
               std::byte* data) override;
    void flush() override;
    void finish() override;

    /// Any other command. `enqueue(queue, event)` returns the status of `call`.
    template <typename Enqueue>
    void command(Commands& commands, std::string_view call, const Enqueue& enqueue) const {
        cl::Event done;
        check(enqueue(handle, &done), call);
        commands.add(std::make_shared<OpenClMarker>(std::move(done), tick_));
    }

    const cl::CommandQueue handle;

private:
    cl_context context_;
    Tick tick_;
    bool copies_rectangles_;
};

} // namespace clframe::detail
