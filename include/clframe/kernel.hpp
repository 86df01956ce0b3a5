#pragma once

/// @file
/// Running kernels of your own on frames.

#include <clframe/frame.hpp>
#include <clframe/stream.hpp>

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace clframe {

namespace detail {
struct Kernel;

/// Not a pointer, nor a view such as a span; an array holds its own values.
template <typename Value>
concept PlainValue =
    std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value> &&
    !std::is_null_pointer_v<Value> &&
    (
        !requires(Value value) { value.data(); } || requires { std::tuple_size<Value>::value; });
} // namespace detail

struct KernelOptions {
    /// Macros, by name. A value is any one line of text.
    std::map<std::string, std::string> defines{};
};

/// A kernel of your own, in OpenCL C 1.2, built through the context's caches. Threads may share it.
class CLFRAME_API Kernel {
public:
    /// Reads `file` and what it includes from its directory, and builds it unless a cache has it.
    /// Throws BuildError, or InvalidArgument if there is no kernel called `name`.
    Kernel(const Context& context, const std::filesystem::path& file, const std::string& name,
           const KernelOptions& options = {});

    /// The same from text, which can include only "clframe.h". Messages call it `<source>`.
    [[nodiscard]] static Kernel from_source(const Context& context, std::string_view source,
                                            const std::string& name,
                                            const KernelOptions& options = {});

    // Moves copy, so that a kernel is never empty.
    Kernel(const Kernel&) = default;
    Kernel& operator=(const Kernel&) = default;
    ~Kernel() = default;

private:
    friend struct detail::Access;

    Kernel(const Context& context, std::shared_ptr<detail::Kernel> built)
        : context_{context}, kernel_{std::move(built)} {}

    Context context_;
    std::shared_ptr<detail::Kernel> kernel_;
};

/// A frame, or a number or plain structure that is passed by value.
///
/// For each of its planes, a frame fills two parameters: `__global uchar* data, clframe_plane
/// plane`. `#include "clframe.h"` declares that type, and functions that find a plane's rows and
/// size, and that load, sample and store its values.
class KernelArgument {
public:
    /// Keeps the frame alive.
    KernelArgument(const Frame& frame) : frame_{frame} {}

    /// Copies the bytes, whose size must be that of the parameter: an `int`, not a `size_t`.
    template <detail::PlainValue Value>
    KernelArgument(const Value& value)
        : bytes_{reinterpret_cast<const std::byte*>(&value),
                 reinterpret_cast<const std::byte*>(&value + 1)} {}

    /// The same for a value whose type is known only at run time.
    [[nodiscard]] static KernelArgument from_bytes(std::span<const std::byte> bytes) {
        KernelArgument made{0};
        made.bytes_.assign(bytes.begin(), bytes.end());
        return made;
    }

private:
    friend struct detail::Access;

    std::optional<Frame> frame_;
    std::vector<std::byte> bytes_;
};

/// Work-items along each dimension.
struct LaunchSize {
    std::array<std::size_t, 3> items{1, 1, 1};
    /// Each must divide its `items`. Empty leaves it to the driver.
    std::optional<std::array<std::size_t, 3>> group{};
};

/// Enqueues the kernel, with `arguments` in the order of its parameters. Nothing checks what the
/// kernel does with its frames. An argument that the driver refuses throws InvalidArgument.
CLFRAME_API Event launch(const Stream& stream, const Kernel& kernel, const LaunchSize& size,
                         const std::vector<KernelArgument>& arguments);

} // namespace clframe
